"""examples/recipes, with stand-ins for nvidia-smi and sendmail, and shell completion."""
import email
import json
import os
import re
import subprocess

import pytest

from harness import BUILD, ROOT, environment, pdf_text

RECIPES = ROOT / "examples/recipes"
CONFIG = "[source]\nplugin = table\npath = a.csv\n[check big]\nfrom = rows\nmessage = v is {v}\n"


@pytest.fixture
def shell(perfreport):
    perfreport.write("a.csv", "k,v\na,1\n")
    perfreport.write("nightly.conf", CONFIG)

    def run(command, status=0, **variables):
        path = f"{perfreport.folder}/bin:{BUILD}:{os.environ['PATH']}"
        result = subprocess.run(["bash", "-c", command], cwd=perfreport.folder, text=True,
                                env=environment(perfreport.folder, {"PATH": path, **variables}),
                                capture_output=True, timeout=60)
        assert result.returncode == status, result.stderr
        return result.stdout
    return run


def stand_in(perfreport, name, script):
    perfreport.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_nightly_keeps_an_index_and_follows_findings(perfreport, shell):
    for day in ("2026-03-01", "2026-03-02"):
        stand_in(perfreport, "date", f"echo {day}")
        shell(f"{RECIPES}/nightly.sh nightly.conf out")
    index = (perfreport.folder / "out/index.html").read_text()
    assert re.findall(r'href="([^"]*)/report.pdf"', index) == ["2026-03-02", "2026-03-01"]
    report = json.loads((perfreport.folder / "out/2026-03-02/report.json").read_text())
    assert [finding["status"] for finding in report["findings"]] == ["ongoing"]


def test_the_slurm_job_reports_and_keeps_the_works_status(perfreport, shell):
    stand_in(perfreport, "nvidia-smi", """
        echo 'timestamp, uuid, utilization.gpu [%]'
        echo '2026/03/02 08:00:00.000, GPU-0123456789ab, 80 %'
        echo '2026/03/02 08:00:01.000, GPU-0123456789ab, 90 %'
        touch logged; exec sleep 60""")
    shell(f"{RECIPES}/slurm-job.sh sh -c 'until [ -e logged ]; do sleep .01; done; exit 7'",
          status=7, SLURM_JOB_ID=42)
    text = pdf_text(perfreport.folder / "gpu-stats-42.pdf")
    assert "Job 42" in text and "85%" in text


def test_the_mail_carries_the_pdf(perfreport, shell):
    stand_in(perfreport, "sendmail", "cat > sent")
    shell(f"perfreport -c nightly.conf -f pdf && {RECIPES}/mail.sh team@example.org nightly.pdf")
    message = email.message_from_bytes((perfreport.folder / "sent").read_bytes())
    assert message["To"] == "team@example.org"
    assert (message.get_payload()[1].get_payload(decode=True)
            == (perfreport.folder / "nightly.pdf").read_bytes())


def test_the_github_step_fills_the_summary(perfreport, shell):
    [command] = re.findall("run: (.*)", (RECIPES / "github-steps.yml").read_text())
    shell(command, GITHUB_STEP_SUMMARY="summary")
    assert "v is 1" in (perfreport.folder / "summary").read_text()


COMPLETIONS = [("-p gpu", "gpustats"), ("--fail-o", "--fail-on"), ("plugin c", "check"),
               ("-p iotrace --granu", "--granularity"), ("in", "init")]


@pytest.mark.parametrize("typed, offered", COMPLETIONS)
def test_bash_completes(shell, typed, offered):
    assert shell(f"""source {ROOT}/mk/packaging/perfreport.bash
        COMP_WORDS=(perfreport {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _perfreport perfreport "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}" """).split() == [offered]


@pytest.mark.parametrize("typed, offered", COMPLETIONS)
def test_zsh_completes(perfreport, shell, typed, offered):
    perfreport.write("functions/_perfreport", (ROOT / "mk/packaging/perfreport.zsh").read_text())
    perfreport.write("type.zsh", f"""zmodload zsh/zpty; zpty shell zsh -f -i
        zpty -w shell 'fpath+=$PWD/functions; autoload compinit; compinit -u -D'
        zpty -w shell $'perfreport {typed}\\t > line\\C-aecho '
        zpty -w shell exit
        while zpty -r shell line; do :; done""")
    shell("zsh -f type.zsh", TERM="xterm")
    assert (perfreport.folder / "line").read_text().split()[-1] == offered
