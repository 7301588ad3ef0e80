"""Drives the simulator with Trend's own SDK. Run by vision-one.test.ts: URL, read token, write token."""

import sys

import pytmv1
from pytmv1 import (
    AlertStatus,
    EndpointRequest,
    InvestigationResult,
    ObjectRequest,
    ObjectType,
    ResultCode,
    ScanAction,
    SuspiciousObjectRequest,
)

url, read_token, write_token = sys.argv[1:]
# `pytmv1.init` keeps one client for the whole process.
reader, writer, unauthorized = (
    pytmv1.Client(pytmv1.core.Core("countersign", token, url, 1, 1, 10, 30))
    for token in (read_token, write_token, read_token + "0")
)
TIME_RANGE = ("2026-06-01T00:00:00Z", "2026-06-02T00:00:00Z")
ALERT_ID = "WB-2026-0601-0002"


def expect_ok(result):
    assert result.result_code == ResultCode.SUCCESS, result
    return result.response


def expect_error(result):
    assert result.result_code == ResultCode.ERROR, result
    error = result.errors[0] if hasattr(result, "errors") else result.error
    return error.status, error.code


assert expect_ok(writer.system.check_connectivity()).status == "available"
assert expect_error(unauthorized.system.check_connectivity()) == (401, "InvalidCredentials")

alerts = []
expect_ok(reader.alert.consume(alerts.append, *TIME_RANGE))
assert len({alert.id for alert in alerts}) == 12
assert {type(alert).__name__ for alert in alerts} == {"SaeAlert", "TiAlert"}
assert len(expect_ok(reader.alert.list(*TIME_RANGE)).items) == 10
assert [a.id for a in expect_ok(reader.alert.list(*TIME_RANGE, severity="critical", impactScopeEntityValue="FS-02")).items] == [ALERT_ID]
assert expect_error(reader.alert.get("WB-0")) == (404, "NotFound")

etag = expect_ok(reader.alert.get(ALERT_ID)).etag
change = (AlertStatus.IN_PROGRESS, InvestigationResult.TRUE_POSITIVE)
assert expect_error(reader.alert.update_status(ALERT_ID, etag, *change)) == (403, "AccessDenied")
expect_ok(writer.alert.update_status(ALERT_ID, etag, *change))
assert expect_error(writer.alert.update_status(ALERT_ID, etag, AlertStatus.CLOSED)) == (412, "ConditionNotMet")
changed = expect_ok(reader.alert.get(ALERT_ID)).data
assert (changed.status, changed.investigation_result) == change

note_id = expect_ok(writer.note.create(ALERT_ID, "First look")).note_id
expect_ok(writer.note.update(ALERT_ID, note_id, expect_ok(writer.note.get(ALERT_ID, note_id)).etag, "Second look"))
assert [note.content for note in expect_ok(writer.note.list(ALERT_ID)).items] == ["Second look"]
expect_ok(writer.note.delete(ALERT_ID, note_id))
assert expect_ok(writer.note.list(ALERT_ID)).items == []

detections = []
expect_ok(reader.oat.consume(detections.append, *TIME_RANGE))
assert {type(detection.detail).__name__ for detection in detections} == {"EndpointActivity", "EmailActivity"}
assert len(expect_ok(reader.oat.list(*TIME_RANGE, endpointName="WS-ENG-031")).items) == 3

values = [(ObjectType.IP, f"203.0.113.{n}") for n in range(120)] + [
    (ObjectType.DOMAIN, "bad.example"),
    (ObjectType.URL, "https://bad.example/a"),
    (ObjectType.FILE_SHA1, "a" * 40),
    (ObjectType.FILE_SHA256, "b" * 64),
    (ObjectType.SENDER_MAIL_ADDRESS, "x@bad.example"),
]
expect_ok(writer.object.add_suspicious(
    *(SuspiciousObjectRequest(object_type=t, object_value=v, scan_action=ScanAction.BLOCK) for t, v in values)
))
listed = []
expect_ok(reader.object.consume_suspicious(listed.append))
assert sorted((entry.type, entry.value) for entry in listed) == sorted(values)
domain = ObjectRequest(object_type=ObjectType.DOMAIN, object_value="bad.example")
expect_ok(writer.object.add_exception(domain))
assert "bad.example" in [entry.value for entry in expect_ok(reader.object.list_exception()).items]
expect_ok(writer.object.delete_exception(domain))
expect_ok(writer.object.delete_suspicious(domain))
assert expect_error(writer.object.delete_suspicious(domain)) == (404, "NotFound")

host = EndpointRequest(endpoint_name="WS-ENG-031")
for start, action in ((writer.endpoint.isolate, "isolate"), (writer.endpoint.restore, "restoreIsolate")):
    task = expect_ok(writer.task.get_result(expect_ok(start(host)).items[0].task_id, poll_time_sec=20))
    assert (task.status, task.action, task.endpoint_name) == ("succeeded", action, "WS-ENG-031"), task
assert expect_error(writer.endpoint.isolate(EndpointRequest(endpoint_name="nobody"))) == (400, "BadRequest")

print("passed")
