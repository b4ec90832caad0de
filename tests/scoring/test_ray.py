"""The job on a real local Ray, which `connected` keeps on loopback."""

import ipaddress
import os
import signal
from pathlib import Path

import numpy as np
import pytest

import eddyflow as ef

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")
ray = pytest.importorskip("ray")

from eddyflow.scoring import Scorer, ray_connection, ray_job  # noqa: E402


@pytest.fixture(scope="module", autouse=True)
def local_ray():
    home = os.environ.get("HOME")
    with ray_connection.connected("local"):
        assert os.environ.get("HOME") == home
        yield


def test_it_listens_on_loopback_and_has_no_cause_to_ask_for_its_cloud():
    import psutil  # Ray brings it

    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [each for process in processes for each in process.net_connections()]
    ends = [end for each in sockets for end in (each.laddr, each.raddr) if end]
    addresses = {ipaddress.ip_address(end.ip.removeprefix("::ffff:")) for end in ends}
    assert addresses and all(address.is_loopback for address in addresses)
    [raylet] = [process.environ() for process in processes if process.name() == "raylet"]
    assert raylet["RAY_USAGE_STATS_ENABLED"] == "0" and Path(raylet["HOME"], "ray_bootstrap_config.yaml").is_file()


def test_a_killed_worker_loses_and_doubles_no_row(tmp_path, doubler, monkeypatch):
    marker = tmp_path / "killed"

    class Mortal(ray_job._Worker):
        """Dies once, in the middle of the file, between scoring a chunk and handing it on."""

        def __call__(self, block):
            for result in super().__call__(block):
                if any(500_000 in each["id"].to_numpy() for each in ray_job._unpack(result)) and not marker.exists():
                    marker.touch()
                    os.kill(os.getpid(), signal.SIGKILL)
                yield result

    monkeypatch.setattr(ray_job, "_Worker", Mortal)
    monkeypatch.setattr("eddyflow.scoring.sources.parquet._PART_BYTES", 4 << 20)
    numbers = np.arange(1_000_000)
    pq.write_table(pa.table({"id": numbers, "x": np.float32(numbers)}), tmp_path / "in.parquet", 100_000)
    summary = ef.predict(doubler, tmp_path / "in.parquet", tmp_path / "out.parquet", ray="local", workers=2)
    assert marker.exists() and summary.rows == len(numbers)
    assert pq.read_table(tmp_path / "out.parquet").equals(pa.table({"id": numbers, "y": np.float32(2 * numbers)}))


def test_text_files_give_what_they_give_without_ray(score):
    for name, text in [("in.csv", "id;x\n007;1,5\n"), ("in.jsonl", '{"v":1,"x":1}\n{"v":"a","x":2}'), ("in.csv", "x")]:
        assert score(name, text, "out.jsonl", ray="local", workers=1) == score(name, text, "out.jsonl")


def test_a_bad_row_is_named(score, tmp_path):
    with pytest.raises(ef.errors.InvalidArgumentError, match=r"in.csv', row 3 .*'oops' is not a number"):
        score("in.csv", "x\n1\noops\n", ray="local", workers=1)
    assert not (tmp_path / "out.parquet").exists()


def test_a_scorer_works_in_a_job_of_ones_own(doubler):
    data = ray.data.range(10, override_num_blocks=2).materialize()
    scored = data.map_batches(
        Scorer,
        fn_constructor_args=[ef.load(doubler)],
        fn_constructor_kwargs={"columns": {"x": "id"}, "keep_inputs": True},
        compute=ray.data.ActorPoolStrategy(size=1),
    )
    assert {row["id"]: row["y"] for row in scored.take_all()} == {k: 2 * k for k in range(10)}
