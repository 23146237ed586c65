//! A list of points, each at most once.

#[derive(Clone, Debug, Default)]
pub(crate) struct Set {
    flags: Vec<bool>,
    points: Vec<u32>,
}

impl Set {
    /// An empty one, for points below `count`.
    pub fn new(count: usize) -> Self {
        Self { flags: vec![false; count], points: Vec::new() }
    }

    /// In the order in which they were inserted.
    #[inline]
    pub fn points(&self) -> &[u32] {
        &self.points
    }

    /// For each point, whether it is in the set.
    #[inline]
    pub fn flags(&self) -> &[bool] {
        &self.flags
    }

    #[inline]
    pub fn insert(&mut self, point: u32) {
        if !self.flags[point as usize] {
            self.flags[point as usize] = true;
            self.points.push(point);
        }
    }

    pub fn clear(&mut self) {
        self.points.drain(..).for_each(|point| self.flags[point as usize] = false);
    }
}
