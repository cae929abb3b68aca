//! Rewrites phrases into forms that mean the same and fuse better.

use std::sync::Arc;

use crate::engine::{Condition, CountSet, Places, Region, Rules, Seat, Who};
use crate::limits;

pub(super) const SEATS: usize = limits::PLAYERS as usize;

pub(super) fn not(condition: Condition) -> Condition {
    match condition {
        Condition::Not(inner) => *inner,
        _ => Condition::Not(Box::new(condition)),
    }
}

/// That none of these conditions holds.
pub(super) fn none_of(parts: &[Condition]) -> Condition {
    Condition::All(parts.iter().cloned().map(not).collect())
}

pub(super) fn occupied() -> Condition {
    Condition::Holds(CountSet::at_least(1))
}

/// The conditions that must all hold for this one to.
pub(super) fn conjuncts(condition: &Condition) -> &[Condition] {
    if let Condition::All(parts) = condition { parts } else { std::slice::from_ref(condition) }
}

/// The fixed list that these places are drawn from, in order.
pub(super) fn order(places: &Places) -> Option<&Arc<Region>> {
    match places {
        Places::Fixed(region) => Some(region),
        Places::Where(inner, _) | Places::While(inner, _) | Places::Within(inner, _) | Places::Except(inner, _) => {
            order(inner)
        }
        Places::First(_, inner) | Places::Fullest(inner) => order(inner),
        _ => None,
    }
}

/// The condition that the subject is among these places, if that does not depend on another subject.
/// It begins with a region, so `Place::NONE` fails it.
pub(super) fn membership(places: &Places) -> Option<Condition> {
    let (inner, keep) = match places {
        Places::Fixed(region) => return Some(Condition::In(region.clone())),
        Places::Where(inner, keep) => (membership(inner)?, Condition::clone(keep)),
        Places::Within(inner, other) => (membership(inner)?, membership(other)?),
        Places::Except(inner, other) => (membership(inner)?, not(membership(other)?)),
        _ => return None,
    };
    Some(Condition::All([conjuncts(&inner), conjuncts(&keep)].concat()))
}

/// A condition that is read where these places are the subject, as a test of the subject.
pub(super) fn about_subject(condition: &Condition, same: &[Places]) -> Condition {
    let each = |parts: &[Condition]| parts.iter().map(|part| about_subject(part, same)).collect::<Vec<_>>();
    match condition {
        Condition::Not(inner) => not(about_subject(inner, same)),
        Condition::All(parts) => Condition::All(each(parts).iter().flat_map(conjuncts).cloned().collect()),
        Condition::Any(parts) => Condition::Any(each(parts)),
        Condition::Is(places, among) if same.contains(places) => {
            membership(among).unwrap_or_else(|| Condition::Is(Places::Subject, among.clone()))
        }
        _ => condition.clone(),
    }
}

/// Who this is from each seat, if that is the same in every position.
pub(super) fn seats(rules: &Rules, who: &Who) -> Option<[Option<Seat>; SEATS]> {
    match who {
        Who::Mover => Some(std::array::from_fn(|seat| Some(Seat(seat as u8)))),
        Who::Nobody => Some([None; SEATS]),
        Who::Fixed(seat) => Some([Some(*seat); SEATS]),
        Who::After(who) => Some(seats(rules, who)?.map(|seat| seat.map(|seat| rules.board.after(seat)))),
        _ => None,
    }
}
