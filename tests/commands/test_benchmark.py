from tests.support import TINY, TINY_INPUTS, command

FLAGS = [
    *("--preset=small", "--variant=bidaf_plus", "--batches=2", "--rounds=1"),
    *(f"--{name}={TINY_INPUTS[name]}" for name in ("train_file", "dev_file")),
    *(f"--set={name}={value}" for name, value in TINY.items()),
]


def test_the_benchmark_reports_our_path_and_the_stock_one():
    *_, ours, stock = command("benchmark", *FLAGS).stdout.splitlines()
    assert stock.startswith("| stock |")
    assert all(float(cell) > 0 for row in (ours, stock) for cell in row.split("|")[2:5])


def test_the_gpu_mode_refuses_to_time_a_cpu():
    run = command("benchmark", *FLAGS, "--gpu", status=1, CUDA_VISIBLE_DEVICES="")
    assert "sees no GPU" in run.stderr
