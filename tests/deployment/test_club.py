from tests.support.players import PASSWORD, client_of


def test_a_club_of_200_signs_up_and_logs_in_within_a_minute_and_a_flood_is_refused(clock):
    def sign_up(number):
        form = {"username": f"socio{number}", "password1": PASSWORD}
        return client_of(None).post("/accounts/signup/", form).status_code

    def log_in(number):
        return client_of(None).post("/accounts/login/", {"login": f"socio{number}", "password": PASSWORD}).status_code

    assert {step(number) for step in (sign_up, log_in) for number in range(200)} == {302}
    assert [sign_up(0) for _ in range(101)][-2:] == [200, 429]
    assert [log_in(0) for _ in range(401)][-2:] == [302, 429]
