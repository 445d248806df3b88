"""What must agree between two checkouts, as a short text. It is taken from JSON or from Python's result."""

PROVED = ("optimal", "unsatisfiable")
UNPROVED = "~"
"""It marks an answer that a search is free to change."""


def of_json(command, shown):
    match command:
        case "solve" | "repair" | "fugue" | "compose" if "status" in shown:
            return _best(shown["status"], [each["cost"] for each in shown["solutions"]])
        case "count" | "query":
            return _number(shown["count"])
        case "why-not":
            return _completions([each["completions"] for each in shown["candidates"]])
        case "check":
            return _findings([f["severity"] for each in shown["files"] for f in each["findings"]])
        case "patterns":
            return f"{len(shown['patterns'])} patterns"
        case "learn":
            return f"{UNPROVED}{len(shown['rules'])} rules"
    return ""


def of_result(command, result):
    match command:
        case "solve" | "repair" | "fugue" | "compose":
            return _best(getattr(result, "status", "feasible"), [each.cost for each in result.solutions])
        case "count" | "query":
            return _number(result)
        case "why-not":
            return _completions([each.completions for each in result])
        case "check":
            return _findings([finding.severity for report in result for finding in report.findings])
        case "patterns":
            return f"{len(result.patterns)} patterns"
        case "learn":
            return f"{UNPROVED}{len(result.rules)} rules"
    return ""


def _best(status, costs):
    return UNPROVED * (status not in PROVED) + (f"cost {costs[0]:.3f}" if costs else status)


def _number(count):
    """A long one keeps both of its ends."""
    digits = str(count)
    return digits if len(digits) < 16 else f"{digits[:5]}...{digits[-5:]} ({len(digits)} digits)"


def _completions(counts):
    return f"{len(counts)} pitches, {_number(sum(counts))}"


def _findings(severities):
    return f"{severities.count('error')} errors, {severities.count('warning')} warnings"
