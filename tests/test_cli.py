from pathlib import Path

import pytest
import streamlit as st

from explorer.cli import main
from explorer.views.shell import ASSETS


@pytest.fixture
def config(monkeypatch):
    """The options with which the server would have started."""
    options = {}
    monkeypatch.setattr(st.App, "run", lambda _app, config: options.update(config))
    return options


def test_both_launchers_have_the_same_settings():
    in_checkout = Path(__file__).parents[1] / ".streamlit" / "config.toml"
    assert in_checkout.read_bytes() == (ASSETS / "config.toml").read_bytes()


def test_the_defaults_are_private(config):
    main([])
    assert config["server.address"] == "127.0.0.1"
    assert config["server.allowedHosts"] == ["localhost", "127.0.0.1"]
    assert config["browser.gatherUsageStats"] is False


def test_host_and_port_can_be_chosen(config):
    main(["--host", "0.0.0.0", "--port", "9000", "--no-browser"])
    assert (config["server.address"], config["server.port"]) == ("0.0.0.0", 9000)
    assert config["server.headless"] and "server.allowedHosts" not in config


@pytest.mark.parametrize(
    ("name", "cause"), [("absent.csv", "Cannot open"), ("table.csv", "no column named z")]
)
def test_a_bad_file_or_target_stops_before_the_server_starts(config, tmp_path, capsys, name, cause):
    (tmp_path / "table.csv").write_text("x,y\n1,a\n2,b\n")
    with pytest.raises(SystemExit):
        main([str(tmp_path / name), "--target", "z"])
    assert cause in capsys.readouterr().err
    assert not config
