from grader.jobs import doctor


def test_another_ipykernel_is_a_warning_and_another_nbgrader_a_fault(monkeypatch):
    monkeypatch.setattr(doctor, "requires", lambda _: ["ipykernel>=7.4,<7.5", "nbgrader>=0.9.6"])
    monkeypatch.setattr(doctor, "version", {"ipykernel": "6.29.5", "nbgrader": "0.8.0"}.get)
    findings = doctor.examine()
    kernel, nbgrader = next(findings), next(findings)
    assert "ipykernel 6.29.5 is outside" in kernel.text and not kernel.essential
    assert "nbgrader 0.8.0 is outside" in nbgrader.text and nbgrader.essential
