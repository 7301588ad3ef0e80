//! Isolating and restoring endpoints. A task's status is a function of the time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use vision_one::{Host, Task, TaskStatus, format_time};

use crate::answer::{self, Answer, error, failed};
use crate::listing::Listing;
use crate::{Effect, Exchange, Tenant};

pub const ISOLATE: &str = "isolate";
pub const RESTORE: &str = "restoreIsolate";
const RUNNING_MS: u32 = 500;
const MAX_DESCRIPTION: usize = 20_480;

const TASKS: Listing =
    Listing { fields: &[("id", "id"), ("status", "status"), ("action", "action")], ..Listing::PLAIN };

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scheduled {
    task: Task,
    ends_at: i64,
    outcome: TaskStatus,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Order {
    agent_guid: Option<String>,
    endpoint_name: Option<String>,
    #[serde(default)]
    description: String,
}

impl Scheduled {
    fn at(&self, now: i64) -> Task {
        if now < self.ends_at {
            return self.task.clone();
        }
        let error =
            json!({ "code": "TaskError", "number": 4009999, "message": "The endpoint did not respond." });
        Task {
            status: self.outcome,
            last_action_date_time: format_time(self.ends_at),
            error: (self.outcome == TaskStatus::Failed).then_some(error),
            ..self.task.clone()
        }
    }
}

impl Tenant {
    pub(crate) fn start_tasks(&mut self, action: &str, exchange: &Exchange) -> Answer {
        exchange.batch(|order| self.start_task(action, order, exchange))
    }

    pub(crate) fn get_task(&self, exchange: &Exchange) -> Answer {
        let found = self.tasks.iter().find(|scheduled| scheduled.task.id == exchange.id);
        Ok(answer::json(200, &found.ok_or_else(|| error(404, "There is no such task."))?.at(exchange.now)))
    }

    pub(crate) fn list_tasks(&self, exchange: &Exchange) -> Answer {
        TASKS.answer(exchange, self.tasks.iter().rev().map(|scheduled| scheduled.at(exchange.now)))
    }

    /// The names of the hosts that are cut off at `now`.
    pub(crate) fn isolated(&self, now: i64) -> BTreeSet<String> {
        let mut ended: Vec<_> =
            self.tasks.iter().filter(|task| task.at(now).status == TaskStatus::Succeeded).collect();
        ended.sort_by_key(|scheduled| scheduled.ends_at);
        let mut isolated = BTreeSet::new();
        for Scheduled { task, .. } in ended {
            if task.action == ISOLATE {
                isolated.insert(task.endpoint_name.clone());
            } else {
                isolated.remove(&task.endpoint_name);
            }
        }
        isolated
    }

    fn start_task(&mut self, action: &str, order: Order, exchange: &Exchange) -> Value {
        if order.description.chars().count() > MAX_DESCRIPTION {
            return failed(400, &format!("description is over {MAX_DESCRIPTION} characters."));
        }
        let host = match (&order.agent_guid, &order.endpoint_name) {
            (Some(guid), None) => self.hosts().find(|host| host.guid.eq_ignore_ascii_case(guid)),
            (None, Some(name)) => self.hosts().find(|host| host.name.eq_ignore_ascii_case(name)),
            _ => return failed(400, "Give either agentGuid or endpointName."),
        };
        let Some(host) = host else { return failed(400, "Target not found.") };
        let under_way = self.tasks.iter().find(|Scheduled { task, ends_at, .. }| {
            task.action == action && task.agent_guid == host.guid && exchange.now < *ends_at
        });
        if let Some(scheduled) = under_way {
            return duplicate(&scheduled.task.id, exchange);
        }

        let (status, ms, outcome) = match exchange.fault {
            Some(Effect::Task { status, ms, outcome }) => (status, ms, outcome),
            _ => (TaskStatus::Running, RUNNING_MS, TaskStatus::Succeeded),
        };
        let by_someone_else = exchange.fault == Some(Effect::DuplicateTask);
        let id = format!("{:08}", self.tasks.len() + 1);
        let task = Task {
            id: id.clone(),
            status,
            action: action.into(),
            created_date_time: format_time(exchange.now),
            last_action_date_time: format_time(exchange.now),
            description: if by_someone_else { "Started from the console.".into() } else { order.description },
            account: if by_someone_else { "Console" } else { "API" }.into(),
            agent_guid: host.guid,
            endpoint_name: host.name,
            error: None,
        };
        self.tasks.push(Scheduled { task, ends_at: exchange.now + i64::from(ms), outcome });
        if by_someone_else {
            return duplicate(&id, exchange);
        }
        json!({ "status": 202, "headers": location(&id, exchange) })
    }

    /// The hosts with an agent, which is what carries a task out.
    fn hosts(&self) -> impl Iterator<Item = Host> {
        self.alerts.values().flat_map(|case| case.alert.hosts()).filter(|host| !host.guid.is_empty())
    }
}

fn duplicate(id: &str, exchange: &Exchange) -> Value {
    let error = json!({ "code": "TaskError", "message": "Task duplication." });
    json!({ "status": 400, "headers": location(id, exchange), "body": { "error": error } })
}

fn location(id: &str, exchange: &Exchange) -> Value {
    json!([{ "name": "Operation-Location", "value": exchange.link(&format!("response/tasks/{id}")) }])
}
