//! A vector with the same names for its methods as the labs' own, which is nalgebra's.

use std::fmt;
use std::iter::Sum;
use std::ops::{
    Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign,
};

/// A position, velocity, force or direction. It has `+`, `-`, and `*` and `/` by a number.
///
/// Code that uses it also compiles against `physics::Vec3`, so a solution can move into a lab.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Vec3 {
    /// The first component.
    pub x: f64,
    /// The second.
    pub y: f64,
    /// The third, which is up.
    pub z: f64,
}

impl Vec3 {
    /// (x, y, z).
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// (0, 0, 0).
    pub const fn zeros() -> Self {
        Self::new(0.0, 0.0, 0.0)
    }

    /// (1, 0, 0).
    pub const fn x() -> Self {
        Self::new(1.0, 0.0, 0.0)
    }

    /// (0, 1, 0).
    pub const fn y() -> Self {
        Self::new(0.0, 1.0, 0.0)
    }

    /// (0, 0, 1).
    pub const fn z() -> Self {
        Self::new(0.0, 0.0, 1.0)
    }

    /// `value` along axis number `axis`, which is 0, 1 or 2.
    pub fn ith(axis: usize, value: f64) -> Self {
        let mut vector = Self::zeros();
        vector[axis] = value;
        vector
    }

    /// a·b, written `a.dot(&b)`.
    pub fn dot(&self, other: &Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// a × b, written `a.cross(&b)`.
    pub fn cross(&self, other: &Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The length |a|.
    pub fn norm(&self) -> f64 {
        self.norm_squared().sqrt()
    }

    /// |a|².
    pub fn norm_squared(&self) -> f64 {
        self.dot(self)
    }

    /// Another name for [`norm`](Self::norm).
    pub fn magnitude(&self) -> f64 {
        self.norm()
    }

    /// Another name for [`norm_squared`](Self::norm_squared).
    pub fn magnitude_squared(&self) -> f64 {
        self.norm_squared()
    }

    /// The same as `factor * a`.
    pub fn scale(&self, factor: f64) -> Self {
        self * factor
    }

    /// The products of the components, one by one.
    pub fn component_mul(&self, other: &Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    /// The size of each component.
    pub fn abs(&self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// a / |a|. For the zero vector that is NaN.
    pub fn normalize(&self) -> Self {
        *self / self.norm()
    }

    /// a / |a|, or `None` if |a| is no more than `shortest`.
    pub fn try_normalize(&self, shortest: f64) -> Option<Self> {
        (self.norm() > shortest).then(|| self.normalize())
    }

    /// The point that lies `share` of the way to `other`.
    pub fn lerp(&self, other: &Self, share: f64) -> Self {
        *self + share * (*other - *self)
    }

    /// The number of the axis whose component is smallest in size.
    pub fn iamin(&self) -> usize {
        (1..3).fold(0, |least, k| if self[k].abs() < self[least].abs() { k } else { least })
    }
}

/// Gives an operator to references too, and adds its assigning form.
macro_rules! operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, |$a:ident, $b:ident: $B:ty| $value:expr) => {
        operator!($Op $op, Vec3, $B, |$a, $b| $value);
        operator!($Op $op, &Vec3, $B, |$a, $b| $value);
        operator!($Op $op, Vec3, &$B, |$a, $b| $value);
        operator!($Op $op, &Vec3, &$B, |$a, $b| $value);
        impl $Assign<$B> for Vec3 {
            fn $assign(&mut self, other: $B) {
                *self = $Op::$op(*self, other);
            }
        }
    };
    ($Op:ident $op:ident, $A:ty, $B:ty, |$a:ident, $b:ident| $value:expr) => {
        impl $Op<$B> for $A {
            type Output = Vec3;
            fn $op(self, $b: $B) -> Vec3 {
                let $a = self;
                $value
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, |a, b: Vec3| Vec3::new(a.x + b.x, a.y + b.y, a.z + b.z));
operator!(Sub sub, SubAssign sub_assign, |a, b: Vec3| Vec3::new(a.x - b.x, a.y - b.y, a.z - b.z));
operator!(Mul mul, MulAssign mul_assign, |a, s: f64| Vec3::new(a.x * s, a.y * s, a.z * s));
operator!(Div div, DivAssign div_assign, |a, s: f64| Vec3::new(a.x / s, a.y / s, a.z / s));
operator!(Mul mul, f64, Vec3, |s, a| a * s);
operator!(Mul mul, f64, &Vec3, |s, a| a * s);

impl Neg for Vec3 {
    type Output = Vec3;
    fn neg(self) -> Vec3 {
        self * -1.0
    }
}

impl Neg for &Vec3 {
    type Output = Vec3;
    fn neg(self) -> Vec3 {
        self * -1.0
    }
}

impl Sum for Vec3 {
    fn sum<I: Iterator<Item = Vec3>>(vectors: I) -> Vec3 {
        vectors.fold(Vec3::zeros(), Add::add)
    }
}

impl Index<usize> for Vec3 {
    type Output = f64;
    fn index(&self, axis: usize) -> &f64 {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl IndexMut<usize> for Vec3 {
    fn index_mut(&mut self, axis: usize) -> &mut f64 {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}

impl fmt::Debug for Vec3 {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns −0 into 0.
        (self.x + 0.0, self.y + 0.0, self.z + 0.0).fmt(out)
    }
}

impl fmt::Display for Vec3 {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}
