//! Specialises conditions.

use super::program::{Amount, Leaf, Look, Mask, Set, Spot, Test, bit, places_in};
use super::specialiser::Specialiser;
use crate::engine::EffectTrait::{FillsHand, Repeats, Sows};
use crate::engine::lanes::Values;
use crate::engine::turn::Halt;
use crate::engine::{BuiltinNumber, Condition, CountSet, Horizon, Number, Places, Seat, can};

/// A set of no more places than this is tested place by place.
const FEW: u32 = 3;

impl Specialiser<'_> {
    pub fn specialise(&self, condition: &Condition) -> Option<Test> {
        let seats = self.rules.board.all_seats();
        Some(match condition {
            Condition::Constant(value) => Test::Constant(*value),
            Condition::Not(inner) => self.test(inner)?.not(),
            Condition::All(parts) => all(parts.iter().map(|part| self.test(part)))?,
            Condition::Any(parts) => any(parts.iter().map(|part| self.test(part)))?,
            Condition::Holds(counts) => self.counts(self.seeds_at(self.subject()), counts),
            Condition::In(region) => self.contains(&Places::Fixed(region.clone()), self.subject())?,
            Condition::Counts(Number::Seeds(places), counts) if !places.is_single() && is_any(counts) => {
                self.occupied(self.set(places)?)
            }
            Condition::Counts(number, counts) => self.counts(self.amount(number)?, counts),
            Condition::Equal(left, right) => self.equal(self.amount(left)?, self.amount(right)?),
            Condition::SameSeat(left, right) => self.equal(self.seat(left)?, self.seat(right)?),
            Condition::Less(left, right) => match [self.amount(left)?, self.amount(right)?] {
                [amount, Amount::Constant(top)] => self.between(amount, Values::range(i32::MIN, top.checked_sub(1)?)?),
                [Amount::Constant(low), amount] => self.between(amount, Values::range(low.checked_add(1)?, i32::MAX)?),
                both => Test::Less(Box::new(both)),
            },
            Condition::Is(places, among) => match self.set_or_spot(places)? {
                Set::One(spot) => self.contains(among, spot)?,
                Set::Fixed(mask) if mask.count_ones() <= FEW => {
                    let each = places_in(mask).map(|place| self.contains(among, Spot::Fixed(place)));
                    all(each.chain([Some(Test::Constant(mask != 0))]))?
                }
                set => Test::all([self.some(set.clone()), self.some(set.except(self.set(among)?)).not()]),
            },
            Condition::Some(places) => self.has_some(places)?,
            Condition::Marked(mark, holder) => {
                let subject = self.subject();
                if matches!(subject, Spot::Open(..)) && self.rules.skipped.contains(mark) {
                    return Some(Test::Constant(false));
                }
                let bits = match holder {
                    Some(who) => self.known_seat(who)?.map_or(0, Seat::bit),
                    None => !0,
                };
                self.between(self.value_at(*mark, subject), Values::with_bits(bits))
            }
            Condition::As(who, inner) => {
                let who = self.seat(who)?;
                any(seats.map(|seat| {
                    let is_he = self.equal(who.clone(), Amount::Constant(Seat::encode(Some(seat))));
                    if is_he.is(false) { Some(is_he) } else { Some(Test::all([is_he, self.from(seat).test(inner)?])) }
                }))?
            }
            Condition::SomeSeat(inner) => any(seats.map(|seat| self.from(seat).test(inner)))?,
            Condition::After(horizon, inner) => {
                let test = match self.steered().for_any_subject().whole_test(inner) {
                    Test::Once(test) => *test,
                    test => test,
                };
                // A choice that is made again or a relay might never end, and then the look fails.
                let seeks_capture = (*horizon == Horizon::Lap
                    || (*horizon == Horizon::Move && !self.rules.can(&[Sows, FillsHand])))
                    && test == Test::Builtin(BuiltinNumber::Captured, Values::POSITIVE)
                    && !self.rules.actions.iter().any(|action| can(&action.effects, &[Repeats]));
                Test::After(Box::new(Look {
                    candidate: self.whole_candidate()?,
                    horizon: *horizon,
                    halt: Halt::Reached,
                    test,
                    seeks_capture,
                }))
            }
            Condition::Endless => Test::After(Box::new(Look {
                candidate: self.whole_candidate()?,
                horizon: Horizon::Move,
                halt: Halt::Endless,
                test: Test::Constant(true),
                seeks_capture: false,
            })),
            Condition::NoMoreCaptures => Test::NoMoreCaptures,
            Condition::HasMove(..) | Condition::SeedIs(_) => return None,
        })
    }

    fn has_some(&self, places: &Places) -> Option<Test> {
        let Places::Where(inner, keep) = places else { return Some(self.some(self.set_or_spot(places)?)) };
        match self.set_or_spot(inner)? {
            Set::One(spot) => Some(Test::all([self.exists(spot.clone()), self.at(spot).test(keep)?])),
            Set::Fixed(mask) if mask.count_ones() <= FEW => {
                any(places_in(mask).map(|place| self.at(Spot::Fixed(place)).test(keep)))
            }
            set if matches!(&**keep, Condition::Holds(counts) if is_any(counts)) => Some(self.occupied(set)),
            set => Some(self.some(set.narrowed(self.for_any_subject().test(keep)?))),
        }
    }

    fn counts(&self, amount: Amount, counts: &CountSet) -> Test {
        match (counts.as_range().and_then(|(low, high)| Values::range(low, high)), amount) {
            (_, Amount::Constant(value)) => Test::Constant(counts.contains(value)),
            (Some(values), amount) => self.between(amount, values),
            // Each of these parts can be read for many places at once.
            (None, amount @ (Amount::At(..) | Amount::Cell(_))) if counts.is_parity() => {
                let is_odd = self.between(amount.clone(), Values::with_bits(1));
                Test::all([
                    self.between(amount, Values::POSITIVE),
                    if counts.contains(1) { is_odd } else { is_odd.not() },
                ])
            }
            (None, amount @ Amount::At(Spot::It, _)) if counts.few().is_some() => {
                let members = counts.few().into_iter().flatten();
                Test::any(members.map(|count| self.between(amount.clone(), Values::exactly(count))))
            }
            (None, amount) => Test::Counts(Box::new((amount, counts.clone()))),
        }
    }

    pub fn between(&self, amount: Amount, values: Values) -> Test {
        match amount {
            Amount::Constant(value) => Test::Constant(values.contains(value)),
            Amount::Cell(cell) => Test::Cell(Leaf { cell: cell as u32, values }),
            Amount::At(spot, cells) => Test::At(spot, cells, values),
            Amount::Builtin(builtin) => Test::Builtin(builtin, values),
            amount @ Amount::Owner(_) if values.contains(0) => self.between(amount, values.others()).not(),
            Amount::Owner(spot) if self.with_masks().is_some() => {
                // Holes that can change hands have a register. Every other place keeps its first owner.
                let register = self.rules.builtin.owner;
                let fixed = self.rules.board.all_places().filter(|&place| {
                    (register.is_none() || !self.rules.board.is_hole(place))
                        && values.contains(Seat::encode(self.rules.owners[place.index()]))
                });
                let changing = register.map(|register| self.between(self.value_at(register, spot.clone()), values));
                Test::any(changing.into_iter().chain([within(spot, fixed.map(bit).sum())]))
            }
            amount => Test::Between(Box::new(amount), values),
        }
    }

    fn equal(&self, left: Amount, right: Amount) -> Test {
        match [left, right] {
            [Amount::Constant(value), amount] | [amount, Amount::Constant(value)] => {
                self.between(amount, Values::exactly(value))
            }
            both => Test::Equal(Box::new(both)),
        }
    }

    pub fn is_taken(&self, spot: Spot) -> Option<Test> {
        Some(self.between(self.value_at(self.rules.builtin.taken?, spot), Values::with_bits(!0)))
    }

    fn exists(&self, spot: Spot) -> Test {
        match spot {
            Spot::Fixed(place) => Test::Constant(place.some().is_some()),
            spot => Test::Between(Box::new(Amount::Encoded(spot)), Values::POSITIVE),
        }
    }

    fn some(&self, set: Set) -> Test {
        match set {
            Set::Fixed(mask) => Test::Constant(mask != 0),
            Set::One(spot) => self.exists(spot),
            Set::Where(inner, test) if test == self.between(self.seeds_at(Spot::It), Values::POSITIVE) => {
                self.occupied(*inner)
            }
            set => Test::Some(Box::new(self.finished(set))),
        }
    }

    fn occupied(&self, set: Set) -> Test {
        let has_seeds = |spot| self.between(self.seeds_at(spot), Values::POSITIVE);
        match set {
            Set::Fixed(mask) if mask.count_ones() <= FEW => Test::any(places_in(mask).map(Spot::Fixed).map(has_seeds)),
            Set::Fixed(mask) => Test::Occupied(mask, true),
            Set::One(spot) => has_seeds(spot),
            set => Test::SomeOccupied(Box::new(self.finished(set))),
        }
    }

    /// Whether there is such a place, and it is one of these.
    pub fn contains(&self, places: &Places, spot: Spot) -> Option<Test> {
        self.spend()?;
        let has = |places| self.contains(places, spot.clone());
        Some(match (places, &spot) {
            (Places::Fixed(region), Spot::Fixed(place)) => Test::Constant(region.contains(self.me, *place)),
            (Places::Taken, _) => self.is_taken(spot)?,
            (Places::Union(parts), _) => any(parts.iter().map(has))?,
            (Places::Within(inner, other), _) => Test::all([has(inner)?, has(other)?]),
            (Places::Except(inner, other), _) => Test::all([has(inner)?, has(other)?.not()]),
            (Places::Where(inner, keep), _) => match (has(inner)?, self.at(spot.clone()).test(keep)?) {
                // No place holds no seeds, so this test says by itself that there is one.
                (Test::In(_, mask), test @ Test::At(_, _, values))
                    if mask.count_ones() as usize == self.rules.board.places()
                        && !values.contains(0)
                        && matches!(**keep, Condition::Holds(_)) =>
                {
                    test
                }
                (is_in, test) => Test::all([is_in, test]),
            },
            _ => match self.set(places)? {
                Set::Fixed(mask) if matches!(&spot, Spot::Open(_, steps) if steps.iter().all(|step| mask & bit(*step) != 0)) => {
                    self.exists(spot)
                }
                Set::Fixed(mask) => within(spot, mask),
                set => Test::Some(Box::new(Set::Within(Box::new([Set::One(spot), set])))),
            },
        })
    }
}

fn within(spot: Spot, mask: Mask) -> Test {
    match spot {
        Spot::Fixed(place) => Test::Constant(mask & bit(place) != 0),
        _ if mask == 0 => Test::Constant(false),
        spot => Test::In(spot, mask),
    }
}

fn is_any(counts: &CountSet) -> bool {
    counts.as_range() == Some((1, i32::MAX))
}

/// It looks no further than a test that is sure to fail.
fn all(tests: impl Iterator<Item = Option<Test>>) -> Option<Test> {
    let mut is_whole = true;
    let test = Test::all(tests.map_while(|test| {
        is_whole = test.is_some();
        test
    }));
    is_whole.then_some(test)
}

fn any(tests: impl Iterator<Item = Option<Test>>) -> Option<Test> {
    all(tests.map(|test| test.map(Test::not))).map(Test::not)
}
