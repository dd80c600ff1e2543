from apps.stack.login import TOKEN_FILE, login_token


def test_the_token_is_private_stays_the_same_and_is_never_empty(home):
    home.create()
    token, path = login_token(home), home.root / TOKEN_FILE
    assert (login_token(home), path.stat().st_mode & 0o077) == (token, 0)
    path.write_text("\n")
    assert len(renewed := login_token(home)) >= 40 and renewed != token
