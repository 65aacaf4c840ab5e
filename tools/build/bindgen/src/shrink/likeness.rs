//! Orders byte strings greedily, so that each has the most in common with those just before it.

use std::collections::{HashMap, VecDeque};

/// The length of the runs of bytes that are compared.
const RUN_BYTES: usize = 6;
/// Half of gzip's window, so that all of a usual function can reach all of this.
const RECENT_BYTES: usize = 16_000;
/// A run that more bodies have is in every window anyway.
const MOST_HOLDERS: usize = 200;

#[derive(Default)]
struct Run {
    holders: Vec<usize>,
    /// How many of the recent bodies have it.
    recent: i32,
}

struct Scores {
    runs: Vec<Run>,
    runs_by_body: Vec<Vec<usize>>,
    /// For each body, the weight of its runs that a recent body has too. A rarer run weighs more.
    shared: Vec<i64>,
}

pub fn order_by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    let mut scores = Scores::new(bodies);
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    let (mut order, mut recent, mut recent_bytes) = (Vec::new(), VecDeque::new(), 0);
    while let Some(best) = (0..left.len()).max_by_key(|position| scores.of(left[*position])) {
        let body = left.swap_remove(best);
        order.push(body);
        while recent_bytes + bodies[body].len() > RECENT_BYTES
            && let Some(oldest) = recent.pop_front()
        {
            scores.count_recent(oldest, -1);
            recent_bytes -= bodies[oldest].len();
        }
        scores.count_recent(body, 1);
        recent.push_back(body);
        recent_bytes += bodies[body].len();
    }
    order
}

impl Scores {
    fn new(bodies: &[&[u8]]) -> Scores {
        let mut scores = Scores { runs: Vec::new(), runs_by_body: Vec::new(), shared: vec![0; bodies.len()] };
        let mut numbers = HashMap::new();
        for (body, bytes) in bodies.iter().enumerate() {
            let mut own = Vec::new();
            for run in bytes.windows(RUN_BYTES) {
                let number = *numbers.entry(run).or_insert_with(|| {
                    scores.runs.push(Run::default());
                    scores.runs.len() - 1
                });
                if scores.runs[number].holders.last() != Some(&body) {
                    scores.runs[number].holders.push(body);
                    own.push(number);
                }
            }
            scores.runs_by_body.push(own);
        }
        scores
    }

    fn of(&self, body: usize) -> i64 {
        self.shared[body] / (self.runs_by_body[body].len() as i64 + 8)
    }

    fn count_recent(&mut self, body: usize, change: i32) {
        for number in &self.runs_by_body[body] {
            let Run { holders, recent } = &mut self.runs[*number];
            let was_recent = *recent > 0;
            *recent += change;
            if was_recent != (*recent > 0) && holders.len() <= MOST_HOLDERS {
                let weight = i64::from(change) * (1e6 / (holders.len() as f64).sqrt()) as i64;
                holders.iter().for_each(|holder| self.shared[*holder] += weight);
            }
        }
    }
}
