//! Splits each local into webs: sets of reads and writes that must share a local, because a value flows between them.

use std::collections::BTreeMap;

use wasmparser::Operator;

#[derive(Default)]
pub struct Web {
    pub local: usize,
    /// The positions of its reads and writes.
    pub uses: Vec<usize>,
    /// Where its value must be kept: twice a position is the point before that instruction, and one more is after it.
    pub points: Vec<usize>,
}

impl Web {
    /// Whether it reads an argument, or the zero that a local starts with.
    pub fn reads_first_value(&self) -> bool {
        self.points.contains(&0)
    }
}

pub fn local_of<'a>(operator: &'a mut Operator) -> Option<&'a mut u32> {
    match operator {
        Operator::LocalGet { local_index }
        | Operator::LocalSet { local_index }
        | Operator::LocalTee { local_index } => Some(local_index),
        _ => None,
    }
}

pub fn of(body: &[Operator]) -> Vec<Web> {
    let after = successors(body);
    let mut before = vec![Vec::new(); body.len()];
    let mut uses_by_local = BTreeMap::<usize, Vec<usize>>::new();
    for (position, operator) in body.iter().enumerate() {
        after[position].iter().for_each(|next| before[*next].push(position));
        if let Some(local) = local_of(&mut operator.clone()) {
            uses_by_local.entry(*local as usize).or_default().push(position);
        }
    }
    let flow = Flow { body, before };
    uses_by_local.into_iter().flat_map(|(local, uses)| flow.webs_of(local, &uses)).collect()
}

struct Flow<'a> {
    body: &'a [Operator<'a>],
    before: Vec<Vec<usize>>,
}

impl Flow<'_> {
    fn webs_of(&self, local: usize, uses: &[usize]) -> Vec<Web> {
        let is_read = |position: &usize| matches!(self.body[*position], Operator::LocalGet { .. });
        let is_use = |position: usize| uses.binary_search(&position).is_ok();
        let point_of = |position: &usize| 2 * position + usize::from(!is_read(position));

        // Back from each read as far as the writes, joining the points on the way.
        let mut joined = BTreeMap::<usize, Vec<usize>>::new();
        let mut pending: Vec<usize> = uses.iter().map(point_of).collect();
        let mut is_kept = vec![false; 2 * self.body.len()];
        while let Some(point) = pending.pop() {
            if std::mem::replace(&mut is_kept[point], true) {
                continue;
            }
            let earlier = match point % 2 {
                0 => self.before[point / 2].iter().map(|position| 2 * position + 1).collect(),
                _ if is_use(point / 2) && !is_read(&(point / 2)) => Vec::new(),
                _ => vec![point - 1],
            };
            for other in earlier {
                joined.entry(point).or_default().push(other);
                joined.entry(other).or_default().push(point);
                pending.push(other);
            }
        }

        let mut webs = Vec::new();
        for start in uses.iter().map(point_of) {
            let (mut web, mut pending) = (Web { local, ..Web::default() }, vec![start]);
            while let Some(point) = pending.pop() {
                if std::mem::take(&mut is_kept[point]) {
                    web.points.push(point);
                    let position = point / 2;
                    web.uses.extend((is_use(position) && point_of(&position) == point).then_some(position));
                    pending.extend(joined.remove(&point).unwrap_or_default());
                }
            }
            webs.extend((!web.uses.is_empty()).then_some(web));
        }
        webs
    }
}

/// The instructions that can run next after each one.
fn successors(body: &[Operator]) -> Vec<Vec<usize>> {
    // By the position of each block's start: where a branch to it lands, and where a false `if` goes.
    let (mut landings, mut alternatives, mut open) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for (position, operator) in body.iter().enumerate() {
        match operator {
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => open.push(position),
            Operator::Else => alternatives.extend(open.last().map(|start| (*start, position + 1))),
            Operator::End => landings.extend(open.pop().map(|start| match body[start] {
                Operator::Loop { .. } => (start, start),
                _ => (start, position),
            })),
            Operator::Try { .. }
            | Operator::TryTable { .. }
            | Operator::BrOnNull { .. }
            | Operator::BrOnNonNull { .. } => {
                unimplemented!("the flow of control through {operator:?}")
            }
            _ => {}
        }
    }
    let step = |(position, operator): (usize, &Operator)| {
        let landing = |depth: u32| open.iter().rev().nth(depth as usize).map(|start| landings[start]);
        let next = Some(position + 1).filter(|next| *next < body.len());
        let targets = match operator {
            Operator::If { .. } => vec![next, Some(*alternatives.get(&position).unwrap_or(&landings[&position]))],
            Operator::Else => vec![landing(0)],
            Operator::Br { relative_depth } => vec![landing(*relative_depth)],
            Operator::BrIf { relative_depth } => vec![next, landing(*relative_depth)],
            Operator::BrTable { targets } => {
                targets.targets().flatten().chain([targets.default()]).map(landing).collect()
            }
            Operator::Return | Operator::Unreachable => Vec::new(),
            _ => vec![next],
        };
        match operator {
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => open.push(position),
            Operator::End => _ = open.pop(),
            _ => {}
        }
        targets.into_iter().flatten().collect()
    };
    body.iter().enumerate().map(step).collect()
}
