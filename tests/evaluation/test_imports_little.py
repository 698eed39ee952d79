import subprocess
import sys


def test_scoring_and_sealing_load_neither_scikit_learn_nor_scipy_stats():
    modules = "sealed held_out slices thresholds predictions prediction_powered preferences uncertainty"
    imports = ", ".join(f"split_decisions.evaluation.{name}" for name in modules.split())
    code = f"import sys, {imports}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "scipy.stats"} & set(loaded.split())
