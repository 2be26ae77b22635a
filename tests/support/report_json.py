"""The JSON report, as tests read it."""
import json


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


def json_report(perfreport, *arguments, **options):
    """Runs the program and returns its report, which must be strict JSON."""
    perfreport.run(*arguments, "-f", "json", "-o", "out", "--name", "report", **options)
    return json.loads((perfreport.folder / "out/report.json").read_text(),
                      parse_constant=refuse_constant)
