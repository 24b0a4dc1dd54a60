//! `federations`: a game of ping-pong in each of many federations, all at once.

use anyhow::Result;

use super::{crowd::together, pingpong::Player};
use crate::{federate::Federate, measurement::Measurement};

pub async fn run(host: &mut Federate<'_>) -> Result<Measurement> {
    host.in_turn(Federate::join).await?;
    let mut players = Vec::new();
    for number in 0..host.options.federations {
        players.push(seat(host, number, host.index).await?);
    }
    let pass = async |host: &mut Federate<'_>, count| {
        let game = async |(federate, player): &mut (Federate<'_>, Player)| {
            for _ in 0..count {
                player.play(federate).await?;
            }
            Ok(if host.index == 0 { count } else { 0 })
        };
        Ok(together(&mut players, game).await?.into_iter().sum())
    };
    let measurement = host.time(pass).await?;
    together(&mut players, async |(federate, _)| federate.drain("finished").await).await?;
    together(&mut players, async |(federate, _)| federate.resign().await).await?;
    host.tether.barrier()?;
    together(&mut players, async |(federate, _)| federate.disconnect().await).await?;
    Ok(measurement)
}

/// A player in federation `number`. Its messages' numbers would fail in any other.
pub async fn seat<'a>(
    host: &Federate<'a>,
    number: u32,
    index: usize,
) -> Result<(Federate<'a>, Player)> {
    let mut federate = host.guest(number, index, 2).await?;
    let player = Player::declare(&mut federate, u64::from(number) << 32).await?;
    Ok((federate, player))
}
