//! Conditions as clauses. Each can be worded as holding or as failing, so that `not` is never read out.

use super::places::{is_every_hole, is_everything};
use super::voice::{Noun, OTHER_PLAYER, THAT_PLAYER, Voice, counts, register, seed_counts, threshold};
use crate::engine::{Builtin, BuiltinNumber, Condition, CountSet, Number, Places, RegisterKind, Slot, Who};
use crate::text::{counted, listed};

/// The conditions that must all hold.
pub fn parts(condition: &Condition) -> &[Condition] {
    match condition {
        Condition::All(parts) => parts,
        Condition::Constant(true) => &[],
        _ => std::slice::from_ref(condition),
    }
}

pub fn all(mut parts: Vec<Condition>) -> Condition {
    if parts.len() > 1 { Condition::All(parts) } else { parts.pop().unwrap_or(Condition::Constant(true)) }
}

/// The places in which a condition asks that there be a seed.
pub fn not_bare(condition: &Condition) -> Option<Places> {
    let Condition::Some(Places::Where(places, test)) = condition else { return None };
    let (last, others) = parts(test).split_last()?;
    (*last == Condition::Holds(CountSet::at_least(1))).then(|| match others {
        [] => (**places).clone(),
        _ => Places::Where(places.clone(), Box::new(all(others.to_vec()))),
    })
}

fn choose(holds: bool, yes: &str, no: &str) -> String {
    if holds { yes } else { no }.into()
}

impl Voice<'_> {
    /// The parts of a compound with no name, whether all of them are wanted, and whether each is to hold.
    pub fn compound<'c>(&self, condition: &'c Condition, holds: bool) -> Option<(&'c [Condition], bool, bool)> {
        match condition {
            _ if self.is_defined(condition) => None,
            Condition::Not(inner) => self.compound(inner, !holds),
            Condition::All(parts) => Some((parts, holds, holds)),
            Condition::Any(parts) => Some((parts, !holds, holds)),
            _ => None,
        }
    }

    /// The parts of an `and`, or of an `or`, as they are best told.
    pub fn regrouped(&self, parts: &[Condition], is_and: bool) -> Vec<Condition> {
        let parts = self.with_names(parts.to_vec(), is_and);
        if is_and { self.with_plain_owner(&parts) } else { parts }
    }

    /// Where holes change hands, the opponent's are those of neither the mover nor nobody.
    fn with_plain_owner(&self, parts: &[Condition]) -> Vec<Condition> {
        let owner_is = |who| Condition::SameSeat(Who::Owner(Box::new(Places::Subject)), who);
        let pair = [Who::Mover, Who::Nobody].map(|who| Condition::Not(Box::new(owner_is(who))));
        let mut parts = parts.to_vec();
        if let Some(at) = parts.windows(2).position(|two| *two == pair).filter(|_| self.rules.board.seats == 2) {
            parts.splice(at..at + 2, [owner_is(Who::After(Box::new(Who::Mover)))]);
        }
        parts
    }

    /// What a condition says of the subject alone, without naming it: `holds 2 or 3 seeds`.
    pub fn predicate(&self, condition: &Condition, holds: bool) -> Option<String> {
        let noun = &self.subject;
        let is = format!("{}{}", noun.agree("is", "are"), choose(holds, "", " not"));
        let verb = |verb: &str| match holds {
            true => format!("{verb}{}", noun.agree("s", "")),
            false => format!("{} not {verb}", noun.agree("does", "do")),
        };
        let among = |places: Noun| match places.plural && noun.plural {
            true => format!("{is} among {}", places.text),
            false => format!("{is} {}", places.any()),
        };
        Some(match condition {
            _ if self.is_defined(condition) => return None,
            Condition::Not(inner) => return self.predicate(inner, !holds),
            Condition::All(_) | Condition::Any(_) => {
                let (parts, every, holds) = self.compound(condition, holds)?;
                let parts = self.regrouped(parts, every == holds);
                let simple = parts
                    .iter()
                    .map(|part| self.compound(part, true).map_or_else(|| self.predicate(part, holds), |_| None));
                listed(simple.collect::<Option<Vec<_>>>()?, if every { "and" } else { "or" })
            }
            Condition::Holds(set) => match (threshold(set), holds) {
                _ if *set == CountSet::exactly(0) => format!("{is} empty"),
                (Some(1), _) => format!("{} {}", noun.agree("is", "are"), choose(holds, "occupied", "empty")),
                (Some(0), true) => format!("{} any number of seeds, or none", verb("hold")),
                (Some(least), false) => format!("{} fewer than {least} seeds", noun.agree("holds", "hold")),
                _ => format!("{} {}", verb("hold"), seed_counts(set)),
            },
            Condition::In(region) if is_every_hole(&self.rules.board, region) => {
                format!("{}{} a store", noun.agree("is", "are"), choose(holds, " not", ""))
            }
            Condition::In(region) => among(self.region(region)),
            Condition::Marked(mark, None) if self.rules.register(*mark).builtin == Some(Builtin::Closed) => {
                format!("{is} closed")
            }
            Condition::Marked(mark, None) => format!("{is} marked {}", self.name(*mark)),
            Condition::Marked(mark, Some(who)) => format!("{is} marked as {}'s {}", self.seat(who), self.name(*mark)),
            Condition::SameSeat(Who::Owner(places), who) if self.is_subject(places) => match (who, holds) {
                (Who::Nobody, false) => format!("{} an owner", noun.agree("has", "have")),
                _ => format!("{} to {}", verb("belong"), self.seat(who)),
            },
            Condition::Is(places, Places::Where(inner, test)) if self.is_subject(places) => {
                return self.predicate(&self.membership(inner, test), holds);
            }
            Condition::Is(places, Places::Fixed(region)) if self.is_subject(places) => {
                return self.predicate(&Condition::In(region.clone()), holds);
            }
            Condition::Is(places, others) if self.is_subject(places) => among(self.places(others)),
            Condition::Counts(Number::Seeds(places), set) if self.is_subject(places) && !noun.plural => {
                return self.predicate(&Condition::Holds(set.clone()), holds);
            }
            Condition::Counts(Number::OfSort(sort, Some(places)), set)
                if self.is_subject(places) && threshold(set) == Some(1) =>
            {
                format!("{} a {}", verb("hold"), self.sort(sort, false))
            }
            _ => return None,
        })
    }

    /// That the subject is among the places that pass a test.
    fn membership(&self, places: &Places, test: &Condition) -> Condition {
        let among = match places {
            Places::Fixed(region) if is_everything(&self.rules.board, region) => None,
            _ => Some(Condition::Is(Places::Subject, places.clone())),
        };
        all(among.into_iter().chain(parts(test).iter().cloned()).collect())
    }

    /// As [`Voice::clause`], in brackets if it could swallow what follows it.
    pub fn grouped(&self, condition: &Condition, holds: bool) -> String {
        match self.compound(condition, holds) {
            Some(_) => format!("({})", self.clause(condition, holds)),
            None => self.clause(condition, holds),
        }
    }

    /// Commas part the outermost clauses, words alone the next, and brackets any deeper.
    fn joined(&self, parts: &[Condition], every: bool, holds: bool, depth: usize) -> String {
        let word = if every { "and" } else { "or" };
        let (mut clauses, mut on_subject, mut nested) = (Vec::new(), false, false);
        for part in &self.regrouped(parts, every == holds) {
            let predicate = self.compound(part, holds).map_or_else(|| self.predicate(part, holds), |_| None);
            let follows = std::mem::replace(&mut on_subject, predicate.is_some());
            clauses.push(match (self.compound(part, holds), predicate) {
                (_, Some(predicate)) if follows => predicate,
                (Some((parts, inner, holds)), _) if inner == every => self.joined(parts, inner, holds, depth.max(1)),
                (Some((parts, inner, holds)), _) => {
                    nested = true;
                    let text = self.joined(parts, inner, holds, depth + 1);
                    if depth > 0 {
                        format!("({text})")
                    } else if inner {
                        text
                    } else {
                        format!("either {text}")
                    }
                }
                _ => self.clause(part, holds),
            });
        }
        let is_long = clauses.iter().any(|clause| clause.contains(" and ") || (!every && clause.contains(" or ")));
        match depth {
            0 if nested || is_long => clauses.join(&format!(", {word} ")),
            0 => listed(clauses, word),
            _ => clauses.join(&format!(" {word} ")),
        }
    }

    pub fn clause(&self, condition: &Condition, holds: bool) -> String {
        if let Some(clause) = self.defined_clause(condition, holds) {
            return clause;
        }
        if let Some((parts, every, holds)) = self.compound(condition, holds) {
            return self.joined(parts, every, holds, 0);
        }
        if let Some(predicate) = self.predicate(condition, holds) {
            return format!("{} {predicate}", self.subject.text);
        }
        let (is, not) = (choose(holds, "is", "is not"), choose(holds, "", " not"));
        match condition {
            Condition::Constant(value) => choose(*value == holds, "nothing prevents it", "the impossible happens"),
            Condition::Not(inner) => self.clause(inner, !holds),
            Condition::Counts(number, set) => self.count(number, set, holds),
            Condition::Equal(Number::Register(slot), _) if self.is_lock(slot) => format!("it {is} the direction fixed"),
            Condition::Equal(_, Number::Register(slot)) if self.is_handful(slot) => {
                format!("{} was {} before the drop", self.subject.text, choose(holds, "empty", "occupied"))
            }
            Condition::Less(Number::Register(slot), _) if self.is_handful(slot) => {
                format!("{} was {} before the drop", self.subject.text, choose(holds, "occupied", "empty"))
            }
            Condition::Equal(left, right) => format!("{} {is} equal to {}", self.number(left), self.number(right)),
            Condition::Less(left, right) => {
                format!("{} is {} {}", self.number(left), choose(holds, "less than", "at least"), self.number(right))
            }
            Condition::SameSeat(one, other) => format!("{} {is} {}", self.seat(one), self.seat(other)),
            Condition::Is(places, among) => {
                let voice = self.about(places);
                match among {
                    _ if voice.subject.plural && !holds => {
                        format!("it is not so that {}", self.grouped(condition, true))
                    }
                    Places::Where(inner, test) if voice.predicate(test, true).is_some() || self.is_subject(places) => {
                        let text = voice.clause(&self.membership(inner, test), holds);
                        if holds || !text.contains(" or ") { text } else { format!("either {text}") }
                    }
                    Places::Fixed(region) => voice.clause(&Condition::In(region.clone()), holds),
                    _ => {
                        let is = voice.subject.agree(&is, "are each");
                        format!("{} {is} {}", voice.subject.text, self.places(among).any())
                    }
                }
            }
            Condition::Some(places) => self.existence(condition, places, holds),
            Condition::As(who, inner) => self.seated(&self.seat(who)).grouped(inner, holds),
            Condition::SomeSeat(inner) => {
                let text = self.seated(THAT_PLAYER).clause(inner, holds);
                match (holds, text.matches(THAT_PLAYER).count()) {
                    (_, 0) if !text.contains(OTHER_PLAYER) => text,
                    (true, 1..) => text.replacen(THAT_PLAYER, "a player", 1),
                    (true, 0) => text.replacen(OTHER_PLAYER, "a player", 1),
                    (false, 1) if text.starts_with("that player has not ") => {
                        text.replacen("that player has not", "no player has", 1)
                    }
                    (false, 1) if text.starts_with(THAT_PLAYER) => text.replacen(THAT_PLAYER, "each player", 1),
                    (false, _) => format!("for every player, {text}"),
                }
            }
            Condition::After(horizon, inner) => {
                let stretch = self.stretch(*horizon);
                match **inner == Condition::Counts(Number::Builtin(BuiltinNumber::Captured), CountSet::at_least(1)) {
                    true => format!("{stretch} would{not} capture"),
                    false => format!("after {stretch} {}", self.grouped(inner, holds)),
                }
            }
            Condition::Endless => format!("the move would{not} go on for ever"),
            Condition::SeedIs(sort) => format!("that seed {is} a {}", self.sort(sort, false)),
            Condition::NoMoreCaptures => {
                choose(holds, "no more captures can be made", "it is not proved that no more captures can be made")
            }
            Condition::HasMove(who, test) => {
                let (name, has) = (self.seat(who), choose(holds, "has a move", "has no move"));
                match test.is_true() {
                    true => format!("{name} {has}"),
                    false => {
                        let voice = Voice { bound: false, ..self.seated(&name).binding("the hole chosen") };
                        format!("{name} {has} for which {}", voice.grouped(test, true))
                    }
                }
            }
            // These are compounds or predicates, which are worded above.
            Condition::All(_) | Condition::Any(_) | Condition::Holds(_) | Condition::In(_) | Condition::Marked(..) => {
                String::new()
            }
        }
    }

    fn existence(&self, condition: &Condition, places: &Places, holds: bool) -> String {
        if let Some(noun) = not_bare(condition).map(|places| self.places(&places)) {
            let owner = [&self.me, &self.opponent].into_iter().find(|owner| noun.text == format!("{owner}'s holes"));
            return match (owner, holds) {
                (Some(owner), _) => format!("{owner} has {} on their side", choose(holds, "seeds", "no seeds")),
                _ if noun.text == "the holes" => {
                    format!("there are {} on the board", choose(holds, "seeds", "no seeds"))
                }
                (None, true) => seeds_in_some(&noun),
                (None, false) => format!("{} {} empty", noun.text, noun.agree("is", "are all")),
            };
        }
        let Places::Where(inner, test) = places else {
            let noun = self.places(places);
            return match noun.plural {
                true => format!("there is {} of {}", choose(holds, "at least one", "none"), noun.text),
                false => format!("{} {}", noun.text, choose(holds, "exists", "does not exist")),
            };
        };
        let (noun, voice) = (self.places(inner), self.binding("the hole"));
        let some = match noun.text.as_str() {
            "the holes" => choose(holds, "some hole", "no hole"),
            text => format!("{} of {text}", choose(holds, "one", "none")),
        };
        match (&**test, voice.predicate(test, true)) {
            (Condition::Marked(mark, Some(who)), _) if noun.text == "the holes" => {
                format!("{} {} {} mark", self.seat(who), choose(holds, "holds a", "holds no"), self.name(*mark))
            }
            _ if inner.is_single() => self.about(inner).grouped(test, holds),
            (_, Some(predicate)) => format!("{some} {predicate}"),
            _ => format!("for {some}, {}", voice.grouped(test, true)),
        }
    }

    fn count(&self, number: &Number, set: &CountSet, holds: bool) -> String {
        // Whether the number is said to be above nought, where that is all that is said.
        let some = match threshold(set) {
            Some(1) => Some(holds),
            _ => (*set == CountSet::exactly(0)).then_some(!holds),
        };
        match (number, some) {
            (Number::Seeds(places), _) => {
                let voice = self.about(places);
                match (voice.subject.plural, some) {
                    (true, Some(true)) => seeds_in_some(&voice.subject),
                    (true, None) => format!("{} in all", voice.clause(&Condition::Holds(set.clone()), holds)),
                    (false, Some(true)) if matches!(places, Places::Store(_)) => {
                        format!("{} has seeds", voice.subject.text)
                    }
                    _ => voice.clause(&Condition::Holds(set.clone()), holds),
                }
            }
            (Number::OfSort(sort, places), Some(some)) => {
                format!("there is {} {} in {}", choose(some, "a", "no"), self.sort(sort, false), self.heap(places))
            }
            (Number::Builtin(BuiltinNumber::Racing), Some(some)) => choose(some, "a race is on", "no race is on"),
            (Number::Arithmetic(_, flag, _), Some(some)) if matches!(&**flag, Number::Register(it) if self.is_bookkeeping(it)) =>
            {
                format!("{} is{} in the opening", self.me, choose(some, "", " not"))
            }
            (Number::Register(slot), Some(some)) if self.is_lock(slot) => {
                choose(some, "a direction has been fixed", "no direction has been fixed yet")
            }
            (Number::Register(slot @ Slot::Seat(_, who)), Some(some))
                if Some(register(slot)) == self.rules.builtin.first_turn =>
            {
                format!("{} has {} a turn", self.seat(who), choose(some, "not yet finished", "already had"))
            }
            (Number::Register(slot), Some(some)) if self.rules.register(register(slot)).kind == RegisterKind::Flag => {
                format!("{} {} set", self.slot(slot), choose(some, "is", "is not"))
            }
            (Number::Builtin(BuiltinNumber::Captured), Some(some)) => {
                format!("the move has captured {}", choose(some, "something", "nothing"))
            }
            (Number::Builtin(BuiltinNumber::Repetitions), Some(some)) => {
                choose(some, "the position has come round again", "the position is new")
            }
            (Number::Builtin(BuiltinNumber::Hand), Some(some)) => {
                choose(some, "there are seeds in the hand", "the hand is empty")
            }
            (Number::Builtin(BuiltinNumber::Hand), None) if holds => format!("the hand holds {}", seed_counts(set)),
            (Number::Builtin(BuiltinNumber::Dropped), Some(some)) => {
                choose(some, "a seed of this lap has dropped", "no seed of this lap has dropped yet")
            }
            (Number::Builtin(BuiltinNumber::Lifted), None) => {
                format!("the lap {} with {}", choose(holds, "begins", "does not begin"), seed_counts(set))
            }
            (Number::Builtin(BuiltinNumber::Lap), _) if set.to_string() == "<0..1>" => {
                format!("this {} the move's first lap", choose(holds, "is", "is not"))
            }
            (Number::Builtin(BuiltinNumber::Direction), _) if set.contains(1) != set.contains(-1) => {
                format!("the sowing is {}", choose(set.contains(1) == holds, "anticlockwise", "clockwise"))
            }
            (Number::Builtin(BuiltinNumber::Repetitions), None) if holds => {
                format!("the position has stood {} before", counted(counts(set), "time"))
            }
            _ => match threshold(set).filter(|_| !holds) {
                Some(least) => format!("{} is less than {least}", self.number(number)),
                None => format!("{} {} {}", self.number(number), choose(holds, "is", "is not"), counts(set)),
            },
        }
    }
}

/// "There are seeds in this and that" would say that both have some.
fn seeds_in_some(places: &Noun) -> String {
    format!("there are seeds in {}{}", choose(places.text.contains(" and "), "at least one of ", ""), places.text)
}
