"""[notify], night after night."""
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult

from core.notify.servers import Chat, GitHub, MailServer
from nights import night, temperature_config, write_temperatures

SECRET_PATH = "/services/T000/made-up-secret-0123"
WEBHOOK = "[notify team]\nwebhook = ${HOOK}\n"
HOSTILE = "<!channel> @here [a](http://b) *é*\r\nBcc: x@example.org\r\n.\r\n<script>"


@pytest.fixture
def chat():
    with Chat() as server:
        yield server


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


@pytest.fixture
def smtp():
    with MailServer() as server:
        yield server


@pytest.fixture
def run(perfreport, chat):
    def run_night(number, *arguments, status=0, env=None, **hosts):
        if hosts:
            write_temperatures(perfreport, number, **hosts)
        env = {"HOOK": chat.url + SECRET_PATH, "PERFREPORT_HTTP_WAIT_SCALE": 0.001, **(env or {})}
        return perfreport.run("-c", "r.conf", "--now", night(number), "-f", "json", *arguments,
                              status=status, env=env)
    return run_night


def write_hostile(perfreport):
    perfreport.write("t.csv",
                     f'time,host,temp\n{night(0, -1)},"{HOSTILE}",90\n{night(0, -1)},b,1\n')


def mail_config(smtp, more=""):
    return f"[notify team]\nmail = a@example.org, b@example.org\nsmtp = {smtp.url}\n{more}"


@pytest.mark.parametrize("history", ["history = history\n", ""])
def test_a_message_goes_out_when_something_is_new(perfreport, run, chat, history):
    perfreport.write("r.conf", temperature_config(WEBHOOK).replace("history = history\n", history))
    sent = []
    for number, (a, b) in enumerate([(60, 60), (90, 60), (91, 60), (90, 90), (60, 90), (90, 90)]):
        chat.posts.clear()
        run(number, a=a, b=b)
        sent.append(len(chat.posts))
    assert sent == [0, 1, 0, 1, 1 if history else 0, 1]
    assert chat.posts[0][0] == SECRET_PATH and "a is hot" in chat.posts[0][1]
    run(5)
    assert len(chat.posts) == 1


def test_namesakes_that_share_a_history_each_send_their_own(perfreport, chat):
    for site in "ab":
        perfreport.write(f"{site}/t.csv", f"time,host,temp\n{night(0, -1)},n1,90\n")
        own = f"= ../h\ntitle = {site}"
        perfreport.write(f"{site}/r.conf",
                         temperature_config(WEBHOOK).replace("= history", own))
        perfreport.run("-c", f"{site}/r.conf", "--now", night(0), "-f", "json", "-o", site,
                       env={"HOOK": f"{chat.url}/{site}"})
    assert [path for path, *_ in chat.posts] == ["/a", "/b"]


def test_an_earlier_night_that_is_repeated_sends_nothing(perfreport, run, chat):
    perfreport.write("r.conf", temperature_config(WEBHOOK))
    for number, temperature in [(0, 60), (1, 90), (0, 60), (2, 90)]:
        run(number, a=temperature)
    assert len(chat.posts) == 1


def test_a_recovery_during_a_dry_run_is_told_by_the_next(perfreport, run, chat):
    perfreport.write("r.conf", temperature_config(WEBHOOK))
    run(0, a=90)
    run(1, "--dry-run", a=60)
    run(2, a=60)
    assert chat.posts[1][1].startswith("Nothing needs attention")


def test_the_failure_of_the_only_source_is_told(perfreport, run, chat):
    perfreport.write("r.conf", temperature_config(WEBHOOK))
    run(0, status=1)
    (_, text), = chat.posts
    assert text.startswith("1 critical")


def test_always_tells_of_a_quiet_night_too(perfreport, run, chat):
    perfreport.write("r.conf", temperature_config(
        WEBHOOK + "when = always\nlink = https://example.org/r.html\n"))
    run(0, a=60)
    (_, text), = chat.posts
    assert text.startswith("Nothing needs attention") and text.endswith("example.org/r.html")


@pytest.mark.parametrize("answer", [500, 404, 302])
def test_a_failed_delivery_keeps_the_report_and_is_sent_by_the_next_run(perfreport, run, chat,
                                                                        answer):
    perfreport.write("r.conf", temperature_config(WEBHOOK))
    chat.status = answer
    result = run(0, "-v", status=3, a=90)
    assert "[notify team] did not deliver" in result.stderr
    assert (perfreport.folder / "r.json").exists()
    chat.status = 200
    run(1, a=60)
    assert ["a is hot" in chat.posts[0][1], len(chat.posts)] == [True, 2]
    run(2, a=60)
    assert len(chat.posts) == 2
    written = b"".join(path.read_bytes() for path in perfreport.folder.rglob("*") if path.is_file())
    assert "made-up-secret" not in result.stderr and b"made-up-secret" not in written


@pytest.mark.parametrize("arguments", ["--check", "--dump t.rows", "--offline", "--dry-run"])
def test_what_sends_nothing_leaves_the_news_for_the_next_run(perfreport, run, chat, arguments):
    perfreport.write("r.conf", temperature_config(WEBHOOK))
    result = run(0, *arguments.split(), a=90)
    assert not chat.posts and "made-up-secret" not in result.stdout + result.stderr
    assert ("a is hot" in result.stdout) == (arguments == "--dry-run")
    run(1, a=90)
    assert len(chat.posts) == 1


def test_data_cannot_mention_a_channel(perfreport, run, chat):
    perfreport.write("r.conf", temperature_config(WEBHOOK))
    write_hostile(perfreport)
    run(0)
    (_, text), = chat.posts
    assert "&lt;!channel&gt;" in text
    assert not any(part in text for part in ("<", "@here", "](", "\nBcc"))


def test_mail_has_the_verdict_page_one_and_the_pdf(perfreport, run, smtp):
    perfreport.write("r.conf", temperature_config(mail_config(smtp, "sender = r@example.org")))
    run(0, a=90)
    (recipients, mail), = smtp.mails
    assert recipients == ["a@example.org", "b@example.org"]
    assert mail["Subject"].startswith("1 warning") and mail["From"] == "r@example.org"
    assert mail["Date"].datetime is not None and not mail.defects
    for kind in ("plain", "html"):
        assert "a is hot" in mail.get_body(kind).get_content()
    pdf, = mail.iter_attachments()
    assert pdf.get_filename() == "r.pdf"
    assert pdf.get_content() == (perfreport.folder / "r.pdf").read_bytes()


def test_text_cannot_add_a_header_or_markup_to_mail(perfreport, run, smtp):
    perfreport.write("r.conf", temperature_config(mail_config(smtp)))
    write_hostile(perfreport)
    run(0, "--title", "é" * 40 + HOSTILE)
    (recipients, mail), = smtp.mails
    assert len(recipients) == 2 and mail["Bcc"] is None and "é" * 40 in mail["Subject"]
    html = mail.get_body("html").get_content()
    assert "&lt;script&gt;" in html and "<script" not in html


def test_refused_mail_is_sent_by_the_next_run_with_its_own_pdf(perfreport, run, smtp):
    perfreport.write("r.conf", temperature_config(mail_config(smtp)))
    smtp.reply = "451 Try later"
    run(0, status=3, a=90)
    first = (perfreport.folder / "r.pdf").read_bytes()
    smtp.reply = "250 OK"
    run(1, a=91)
    (_, mail), = smtp.mails
    assert next(mail.iter_attachments()).get_content() == first


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
def test_a_login_reaches_the_server_and_no_message(perfreport, run):
    def authenticate(server, session, envelope, mechanism, login):
        return AuthResult(success=login == (b"nightly", b"made-up-password"), handled=False)

    with MailServer(authenticator=authenticate, auth_required=True, auth_require_tls=False) as smtp:
        perfreport.write("r.conf", temperature_config(mail_config(smtp, "smtp_user = nightly")))
        result = run(0, "-v", status=3, env={"SMTP_PASSWORD": "wrong-password"}, a=90)
        assert "wrong-password" not in result.stderr and not smtp.mails
        # The same server, under a name that perfreport takes for another machine's.
        login = {"SMTP_PASSWORD": "made-up-password"}
        plain = (perfreport.folder / "r.conf").read_text()
        perfreport.write("r.conf", plain.replace("127.0.0.1", "127.1"))
        assert "STARTTLS" in run(1, status=3, env=login, a=90).stderr and not smtp.mails
        perfreport.write("r.conf", plain)
        run(1, env=login)
        assert len(smtp.mails) == 1


def test_one_comment_follows_the_pull_request(perfreport, run, github):
    perfreport.write("r.conf", temperature_config("[notify pr]\npull_request = made/up#7\n"))
    env = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.token}
    run(0, env=env, a=60)
    assert len(github.comments) == 3
    run(1, env=env, a=90)
    assert "a is hot" in github.comments[3]
    github.comments += ["Mended", "Good"]
    run(2, env=env, a=60)
    assert len(github.comments) == 6 and "Nothing needs attention" in github.comments[3]
    result = run(3, env={**env, "GITHUB_TOKEN": "expired-token"}, status=3, a=90)
    assert "HTTP 401" in result.stderr and "expired-token" not in result.stderr


def test_data_is_text_in_a_comment(perfreport, run, github):
    perfreport.write("r.conf", temperature_config("[notify pr]\npull_request = made/up#7\n"))
    write_hostile(perfreport)
    run(0, env={"GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.token})
    html = subprocess.run(["cmark-gfm", "--unsafe"], input=github.comments[3], text=True,
                          capture_output=True, check=True).stdout
    assert "*é*" in html and not any(part in html for part in ("<script", "<a ", "@here"))


def test_each_team_gets_its_own_report(perfreport, run, chat, smtp):
    perfreport.write("r.conf", temperature_config(
        f"[notify teams]\nmail = {{team}}@example.org\nsmtp = {smtp.url}\n"
        "[notify one]\nteam = bravo\nwebhook = ${HOOK}\n"
    ).replace("[report]", "[report]\neach = host"))
    run(0, alpha=90, bravo=90, charlie=60)
    assert [to for to, _ in smtp.mails] == [["alpha@example.org"], ["bravo@example.org"]]
    assert [next(mail.iter_attachments()).get_filename() for _, mail in smtp.mails] == [
        "r-alpha.pdf", "r-bravo.pdf"]
    (_, text), = chat.posts
    assert "bravo is hot" in text and "alpha" not in text
    result = run(1, status=3, **{"x@evil.example": 90})
    assert "is not a mail address" in result.stderr and len(smtp.mails) <= 4
    assert all(to[0] in ("alpha@example.org", "bravo@example.org") for to, _ in smtp.mails)


def test_a_mistyped_team_is_named_and_an_idle_one_is_not(perfreport, run, chat):
    def configure(team):
        perfreport.write("r.conf", temperature_config(
            f"[notify one]\nteam = {team}\nwebhook = ${{HOOK}}\n"
        ).replace("[report]", "[report]\neach = host"))
    configure("brvao")
    message = run(0, "-q", status=3, alpha=90, bravo=90).stderr
    assert "no host in the data is called 'brvao'; did you mean 'bravo'?" in message
    assert chat.posts == []
    configure("bravo")
    run(1, alpha=90, bravo=90)
    for log in perfreport.folder.rglob("*.csv"):
        log.unlink()
    assert "sent nothing" not in run(2, alpha=90).stderr and len(chat.posts) == 1


@pytest.mark.parametrize("keys, cause", [
    ("when = new", "needs 'webhook', 'mail' or 'pull_request'"),
    ("webhook = ftp://made-up-secret", "starts with https://"),
    ("mail = Somebody", "not a mail address"),
    ("mail = a@example.org\nsmtp = http://127.0.0.1", "smtp://HOST:PORT"),
    ("pull_request = made/..#7", "OWNER/REPO#NUMBER"),
    ("mail = {team}@example.org", "needs 'each'")])
def test_a_mistake_is_found_by_check(perfreport, run, keys, cause):
    perfreport.write("r.conf", temperature_config(f"[notify team]\n{keys}\n"))
    message = run(0, "--check", status=2, a=60).stderr
    assert cause in message and "r.conf:" in message and "made-up-secret" not in message
