"""The host's HTTP service, seen through a sync."""
import gzip
import re
import ssl
import subprocess
from email.utils import formatdate

import pytest

from plugins.hfbench.hub_client import TOKEN, Client
from plugins.hfbench.hub_server import Hub, Server, status

WITH_TOKEN = {"HF_TOKEN": TOKEN}


@pytest.fixture
def client(perfreport):
    with Hub() as hub:
        yield Client(perfreport, hub)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "loopback.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=loopback", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", path.with_suffix(".key"),
                    "-out", path], check=True, capture_output=True)
    return path


@pytest.fixture
def secure_client(perfreport, certificate):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with Hub(tls) as hub:
        yield Client(perfreport, hub)


def waits(result):
    return [int(seconds) for seconds in re.findall(r"trying again in (\d+) s", result.stderr)]


def hang_up(request):
    request.close_connection = True


def cut_short(request):
    request.reply(200, b'{"model_id": "M", "lat', length=150)
    request.close_connection = True


def stay_silent(request):
    request.server.closing.wait()


def trickle(request):
    request.reply(200, b"", length=10_000)
    while not request.server.closing.wait(0.02):
        request.wfile.write(b" ")


@pytest.mark.parametrize("fault", [*map(status, (408, 429, 500, 502, 503, 504)), hang_up,
                                   cut_short])
def test_passing_faults_are_outlasted(client, fault):
    for part in ("/revision/", "cursor=4", "m/2.json"):
        client.hub.fail(part, fault, times=2)
    client.hub.storage.fail("", fault, times=2)
    assert client.latencies() == client.served()


def test_attempts_are_bounded_and_back_off(client):
    client.hub.fail("", status(503))
    result = client.run("-v", status=1)
    assert len(client.hub.seen) == 5
    assert "HTTP 503" in result.stderr
    for wait, least in zip(waits(result), (1, 2, 4, 8), strict=True):
        assert least <= wait <= least * 1.25


@pytest.mark.parametrize("reply, wait", [
    (status(503, Retry_After="40"), 41),
    (status(429, Retry_After="7"), 8),
    (status(429, RateLimit='"api";r=0;t=55'), 56),
    (status(429, RateLimit='"api";r=9;t=55'), 1),
    (status(429, Retry_After="soon"), 1),
    (status(429, Retry_After=formatdate(0, usegmt=True)), 1),
])
def test_server_says_how_long_to_wait(client, reply, wait):
    client.hub.fail("/revision/", reply, times=1)
    assert waits(client.run("-v")) == [wait]


def test_retry_date_is_read_on_the_servers_clock(client):
    def from_another_year(request):
        request.date_time_string = lambda: formatdate(1e9, usegmt=True)
        request.reply(429, headers={"Retry-After": formatdate(1e9 + 30, usegmt=True)})

    client.hub.fail("/revision/", from_another_year, times=1)
    assert waits(client.run("-v")) == [31]


def test_wait_of_hours_is_not_sat_out(client):
    client.hub.fail("", status(429, Retry_After="86400"))
    assert "rate limit is used up" in client.error()
    assert len(client.hub.seen) == 1


@pytest.mark.parametrize("fault", [stay_silent, trickle])
def test_stalled_reply_is_given_up_and_asked_again(client, fault):
    client.hub.fail("/revision/", fault, times=1)
    result = client.run("-v", env={"HF_HUB_DOWNLOAD_TIMEOUT": 0.5})
    assert "the server stalled for 0.5 s" in result.stderr
    assert len(result.rows) == len(client.hub.files)


def test_cut_reply_is_named(client):
    client.hub.fail("m/2.json", cut_short)
    assert re.search(r"m/2.json: the reply was cut.*tried 5 times", client.error())


def test_reply_longer_than_listed_is_refused_even_if_compressed(client):
    client.hub.fail("m/2.json", status(200, gzip.compress(bytes(1 << 20)), Content_Encoding="gzip"))
    assert "the reply passes the limit of" in client.error()


def test_compressed_reply_is_unpacked(client):
    packed = gzip.compress(client.hub.files["m/2.json"])
    client.hub.fail("m/2.json", status(200, packed, Content_Encoding="gzip"))
    assert client.latencies() == client.served()


def test_token_stays_with_its_origin(client):
    assert client.latencies(env=WITH_TOKEN) == client.served()
    assert {seen.token for seen in client.hub.seen} == {f"Bearer {TOKEN}"}
    assert [seen.token for seen in client.hub.storage.seen] == [None]


def test_token_is_dropped_for_another_name_of_the_host(client):
    alias = client.hub.url.replace("127.0.0.1", "localhost")
    moved = status(307, Location=f"{alias}/api/datasets/acme/perf/revision/other")
    client.hub.fail("/revision/main", moved)
    client.run(env=WITH_TOKEN)
    assert [seen.token for seen in client.hub.seen[:2]] == [f"Bearer {TOKEN}", None]


def test_token_does_not_follow_a_link_elsewhere(client):
    rest = [client.hub.entry("m/1.json")]
    with Server(status(200, rest)) as other:
        link = f'<{other.url}/first>; rel="prev", <{other.url}/more?a=b,c>; title="x, y"; rel=next'
        client.hub.fail("/tree/", status(200, [client.hub.entry("m/0.json")], Link=link))
        assert list(client.latencies(env=WITH_TOKEN)) == ["m/0.json", "m/1.json"]
        assert other.seen == [("/more?a=b,c", None)]


def test_unusable_link_is_not_taken_for_the_last_page(client):
    client.hub.fail("/tree/", status(200, [], Link='<http://>; rel="next"'))
    assert "the link to the next page" in client.error()


def test_redirects_are_bounded(client):
    client.hub.fail("", status(302, Location="/again"))
    assert "limit of 10 redirects" in client.error()


def test_redirect_to_a_local_file_is_refused(client):
    path = client.perfreport.write("own.json", client.hub.files["m/2.json"])
    client.hub.fail("m/2.json", status(302, Location=path.as_uri()))
    assert "not a valid address" in client.error()


def test_proxy_variables(client):
    with Server(client.hub.route) as proxy:
        client.hub.large.clear()
        assert client.latencies(env={"http_proxy": proxy.url}) == client.served()
        assert client.hub.seen == [] and proxy.seen[0].path.startswith(client.hub.url)
        proxy.seen.clear()
        client.run(env={"http_proxy": proxy.url, "no_proxy": "127.0.0.1"})
        assert proxy.seen == [] and len(client.hub.seen) == 1


def test_certificates_are_checked(secure_client, certificate):
    secure_client.hub.large.clear()
    assert "certificate" in secure_client.error(env=WITH_TOKEN)
    assert secure_client.hub.seen == []
    assert secure_client.latencies(env={"SSL_CERT_FILE": certificate}) == secure_client.served()


def test_https_is_not_left_for_http(secure_client, certificate):
    assert "from https to http" in secure_client.error(env={"SSL_CERT_FILE": certificate})
    assert secure_client.hub.storage.seen == []


def test_endpoint_may_end_in_a_slash_and_needs_a_scheme(client):
    assert client.latencies(env={"HF_ENDPOINT": client.hub.url + "/"}) == client.served()
    bare = client.hub.url.removeprefix("http://")
    assert "starts with https://" in client.run(env={"HF_ENDPOINT": bare}).stderr
