from apps.cli.output import show


def test_a_hint_names_the_command_as_it_was_run_and_a_name_cannot_drive_the_terminal(
    capsys, monkeypatch
):
    monkeypatch.setenv("SHOPFORGE_COMMAND", "./forge")
    show("art\x1b[2J.jpg: run `shopforge edit`.")
    assert capsys.readouterr().out == "art?[2J.jpg: run `./forge edit`.\n"
