//! `collect`, `extend`, `flat_map` and `chain` as plain loops. The standard ones also work out lengths and run
//! backwards, and are compiled again with all of that at each call.

use std::rc::Rc;

pub trait Gather: Iterator + Sized {
    /// As `collect`.
    fn gather<Whole: Gathered<Self::Item>>(self) -> Whole {
        Whole::of(self)
    }

    /// As `flat_map`.
    fn spread<Parts: IntoIterator>(
        mut self,
        mut parts_of: impl FnMut(Self::Item) -> Parts,
    ) -> impl Iterator<Item = Parts::Item> {
        let mut current: Option<Parts::IntoIter> = None;
        std::iter::from_fn(move || {
            loop {
                if let Some(part) = current.as_mut().and_then(Iterator::next) {
                    return Some(part);
                }
                current = Some(parts_of(self.next()?).into_iter());
            }
        })
    }

    /// As `flatten`.
    fn flat<Part>(self) -> impl Iterator<Item = Part>
    where
        Self::Item: IntoIterator<Item = Part>,
    {
        self.spread(|parts| parts)
    }

    /// As `chain`, for an iterator that stays at its end.
    fn followed_by(mut self, rest: impl IntoIterator<Item = Self::Item>) -> impl Iterator<Item = Self::Item> {
        let mut rest = rest.into_iter();
        std::iter::from_fn(move || self.next().or_else(|| rest.next()))
    }
}

impl<I: Iterator> Gather for I {}

/// As `FromIterator`.
pub trait Gathered<T> {
    fn of(items: impl Iterator<Item = T>) -> Self;
}

pub trait PushAll<T> {
    /// As `extend`.
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> PushAll<T> for Vec<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }
}

impl PushAll<char> for String {
    fn push_all(&mut self, characters: impl IntoIterator<Item = char>) {
        for character in characters {
            self.push(character);
        }
    }
}

impl<T> Gathered<T> for Vec<T> {
    fn of(items: impl Iterator<Item = T>) -> Self {
        let mut whole = Vec::new();
        whole.push_all(items);
        whole
    }
}

impl<T> Gathered<T> for Rc<[T]> {
    fn of(items: impl Iterator<Item = T>) -> Self {
        Vec::of(items).into()
    }
}

impl Gathered<char> for String {
    fn of(characters: impl Iterator<Item = char>) -> Self {
        let mut whole = String::new();
        whole.push_all(characters);
        whole
    }
}

impl Gathered<String> for String {
    fn of(pieces: impl Iterator<Item = String>) -> Self {
        pieces.fold(String::new(), |whole, piece| whole + &piece)
    }
}

impl<T, E, Whole: From<Vec<T>>> Gathered<Result<T, E>> for Result<Whole, E> {
    fn of(items: impl Iterator<Item = Result<T, E>>) -> Self {
        let mut whole = Vec::new();
        for item in items {
            whole.push(item?);
        }
        Ok(whole.into())
    }
}

impl<T, Whole: From<Vec<T>>> Gathered<Option<T>> for Option<Whole> {
    fn of(items: impl Iterator<Item = Option<T>>) -> Self {
        let mut whole = Vec::new();
        for item in items {
            whole.push(item?);
        }
        Some(whole.into())
    }
}
