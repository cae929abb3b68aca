//! Sows a lap seed by seed, for an observer or where the graph cannot. It reads the rules on a seed only if one may apply.

use super::program::{Leaf, Test};
use super::{SiteRule, Way};
use crate::engine::turn::{Step, TurnRun};
use crate::engine::{Cursor, Event, Interpreter, Observer, Place, Rules, State};

/// For one place of one way: tests of single cells, one of which passes whenever a rule applies.
pub(super) struct Alerts {
    before_drop: Vec<Leaf>,
    drop: Vec<Leaf>,
}

impl Alerts {
    fn new(rules: &Rules, way: &Way, place: Place) -> Self {
        let alert = |event| Test::any(way.specialised(rules, place, event).iter().map(SiteRule::whole_test)).signs();
        Self { before_drop: alert(Event::BeforeDrop), drop: alert(Event::Drop) }
    }
}

impl Interpreter<'_> {
    /// Sows the hand along its track, and heeds the rules on each seed. `None` if the lap needs more care.
    #[inline(always)]
    pub(in crate::engine) fn sow_along(
        &mut self,
        state: &mut State,
        run: &mut TurnRun,
        observer: &mut impl Observer,
    ) -> Option<Step> {
        while state.cursor.hand > 0 && self.fuel > 0 {
            let step = match self.sow_until_alerted(state, run)? {
                Some(Event::BeforeDrop) => self.drop_with_rules(state, run, observer),
                Some(event) => self.interrupt(event, &mut false, state, run, observer),
                None => None,
            };
            if step.is_some() {
                return step;
            }
        }
        Some(Step::Landed)
    }

    /// Gives the event whose rules may apply to a seed, if there is one. `None` if the hand would go right round idly.
    #[inline(never)]
    fn sow_until_alerted(&mut self, state: &mut State, run: &mut TurnRun) -> Option<Option<Event>> {
        let (rules, way, steps) = (self.rules, self.way(state), self.course(state));
        let alerts =
            way.alerts.get_or_init(|| rules.board.all_places().map(|it| Alerts::new(rules, way, it)).collect());
        let Cursor { mut here, mut hand, mut poised, lap_origin, .. } = state.cursor;
        let (skipped, cells) = (if rules.skip_origin { lap_origin } else { Place::NONE }, &mut state.cells[..]);
        let mut event = Some(None);
        while hand > 0 && event == Some(None) {
            let mut next = if poised { here } else { steps[here.index()] };
            if next == skipped || !self.plan.skipped.is_empty() {
                let onward = std::iter::successors(Some(next), |place| Some(steps[place.index()]));
                let is_open = |&(idle, place): &(usize, Place)| {
                    (place != skipped || (poised && idle == 0)) && !self.plan.is_closed(place, cells)
                };
                let Some((_, open)) = onward.take(steps.len()).enumerate().find(is_open) else {
                    event = None;
                    break;
                };
                next = open;
            }
            (here, poised) = (next, false);
            let alerts = &alerts[here.index()];
            if Leaf::any(&alerts.before_drop, cells) {
                event = Some(Some(Event::BeforeDrop));
                break;
            }
            cells[here.index()] += 1;
            hand -= 1;
            if Leaf::any(&alerts.drop, cells) {
                event = Some(Some(Event::Drop));
            }
        }
        let drops = state.cursor.hand - hand;
        (state.cursor.here, state.cursor.hand, state.cursor.poised) = (here, hand, poised);
        run.watch.drops += drops as u64;
        self.fuel -= i64::from(drops) + 2;
        event
    }
}
