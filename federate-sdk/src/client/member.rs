//! What a joined federate knows of itself: all of it, or an outline.

use rti_protocol::{rules::Pause, *};

use super::{Mirror, Outline, points::Points, requests::Requests};

/// A joined federate's own state.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "every native send goes through the mirror")]
pub enum Member {
    /// In the native protocol.
    Mirrored(Mirror),
    /// In the Federate Protocol.
    Outlined(Box<Outline>),
}

macro_rules! either {
    ($member:expr, $it:ident => $work:expr) => {
        match $member {
            Member::Mirrored($it) => $work,
            Member::Outlined($it) => $work,
        }
    };
}

impl Member {
    /// Who the federate is.
    pub fn membership(&self) -> &Membership {
        either!(self, it => &it.membership)
    }

    /// Checks that no save or restore is under way.
    pub fn check_running(&self) -> Result<()> {
        either!(self, it => it.pause).map(Pause::exception).map_or(Ok(()), Err)
    }

    /// Its open time requests.
    pub fn requests(&self) -> Requests {
        match self {
            Self::Mirrored(mirror) => mirror.clock().into(),
            Self::Outlined(outline) => outline.standing.requests,
        }
    }

    /// Its part in synchronization points.
    pub fn points(&mut self) -> &mut Points {
        match self {
            Self::Mirrored(mirror) => &mut mirror.points,
            Self::Outlined(outline) => &mut outline.standing.points,
        }
    }

    #[inline]
    pub(super) fn class_of(&self, object: ObjectInstanceHandle) -> Option<ObjectClassHandle> {
        match self {
            Self::Mirrored(mirror) => mirror.objects.class_of(object),
            Self::Outlined(outline) => outline.class_of(object),
        }
    }

    pub(super) fn check(&self, call: &Call) -> Result<Option<Reply>> {
        either!(self, it => it.check(call))
    }

    pub(super) fn commit(&mut self, call: &Call, reply: &Reply) {
        either!(self, it => it.commit(call, reply))
    }

    #[inline]
    pub(super) fn deliver(&mut self, callback: Callback) -> Option<Callback> {
        either!(self, it => it.deliver(callback))
    }

    #[inline]
    pub(super) fn caught_up(&mut self) {
        either!(self, it => it.caught_up())
    }
}
