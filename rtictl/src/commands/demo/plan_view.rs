//! The tracks from above, in ASCII.

use super::airspace::{Fix, RADAR_RANGE, Vector};

/// Cells on each side of the radar, across and down.
const REACH: (i32, i32) = (26, 10);
/// A cell's width and height in metres. Characters are twice as high as wide.
const CELL: (f64, f64) = (2_000.0, 4_000.0);

/// The lines of a picture with north at the top. A track is drawn in its flight's initial: a
/// capital where it is above its first height.
pub fn draw(tracks: &[Fix]) -> Vec<String> {
    let mut cells = [[' '; 2 * REACH.0 as usize + 1]; 2 * REACH.1 as usize + 1];
    let mut plot = |Vector { x: east, y: north, .. }, mark| {
        let column = REACH.0 + (east / CELL.0).round() as i32;
        let row = REACH.1 - (north / CELL.1).round() as i32;
        if let Some(cell) = cells.get_mut(row as usize).and_then(|r| r.get_mut(column as usize)) {
            *cell = mark;
        }
    };
    for degrees in (0..360).step_by(6) {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        plot(Vector::new(sine, cosine, 0.0) * RADAR_RANGE, '.');
    }
    for Fix { flight, position, .. } in tracks {
        let initial = char::from(flight.callsign.as_bytes()[0]);
        let climbed = position.z > flight.position.z + 1.0;
        // Whole metres, so that rounding in an encoding cannot move a mark to the next cell.
        plot(position.round(), if climbed { initial } else { initial.to_ascii_lowercase() });
    }
    plot(Vector::ZERO, '+');
    cells.iter().map(String::from_iter).collect()
}
