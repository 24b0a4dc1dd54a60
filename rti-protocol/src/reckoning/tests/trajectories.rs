//! The algorithms, against closed forms and against numerical integration.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DMat3;

use super::{Algorithm::*, *};

#[test]
fn each_algorithm_has_its_number() {
    let expected = [Static, Fpw, Rpw, Rvw, Fvw, Fpb, Rpb, Rvb, Fvb].map(Some);
    assert_eq!(Vec::from_iter((1..=9).map(Algorithm::from_number)), expected);
    assert_eq!([0, 10].map(Algorithm::from_number), [None; 2]);
}

#[test]
fn lines_and_parabolas_have_their_closed_forms() {
    let start = Motion {
        velocity: DVec3::new(30.0, 0.0, 40.0),
        acceleration: DVec3::new(0.0, 0.0, -10.0),
        angular_velocity: DVec3::new(FRAC_PI_2 / 6.0, 0.0, 0.0),
        ..Motion::at_rest(DVec3::new(1.0, 2.0, 3.0), DQuat::from_rotation_z(FRAC_PI_2))
    };
    let (line, parabola) = ([181.0, 2.0, 243.0], [181.0, 2.0, 63.0]);
    // The nose points along y, and a quarter roll takes the right wing from −x to z.
    let (fixed, rolled) = (DVec3::NEG_X, DVec3::Z);
    for (algorithm, position, wing) in [
        (Static, [1.0, 2.0, 3.0], fixed),
        (Fpw, line, fixed),
        (Fpb, line, fixed),
        (Rpw, line, rolled),
        (Fvw, parabola, fixed),
        (Fvb, parabola, fixed),
        (Rvw, parabola, rolled),
    ] {
        let later = algorithm.extrapolate(&start, 6.0);
        assert_near(later.position, position.into(), 1e-12);
        assert_near(later.orientation * DVec3::X, DVec3::Y, 1e-14);
        assert_near(later.orientation * DVec3::Y, wing, 1e-14);
    }
}

#[test]
fn a_banked_turn_is_a_circle_for_ever() {
    let turn = Turn { speed: 200.0, rate: 0.05 };
    for algorithm in [Rpb, Rvb] {
        for seconds in [-40.0, 0.0, 0.01, 19.99, 20.01, 500.0] {
            let later = algorithm.extrapolate(&turn.at(7.0), seconds);
            assert_same(&later, &turn.at(7.0 + seconds), 1e-8);
        }
    }
}

#[test]
fn speeding_up_from_rest_while_turning_unwinds_a_circle() {
    let (gain, rate) = (3.0, 0.25);
    let start = Motion {
        acceleration: DVec3::X * gain,
        angular_velocity: DVec3::Z * rate,
        ..Motion::default()
    };
    for angle in [0.3, 1.0, PI, 20.0] {
        let (sine, cosine) = f64::sin_cos(angle);
        let involute = DVec3::new(cosine + angle * sine - 1.0, sine - angle * cosine, 0.0);
        let later = Rvb.extrapolate(&start, angle / rate);
        assert_near(later.position, involute * gain / (rate * rate), 1e-11);
    }
}

/// The worked example for algorithm 8 in Towers and Hines, "Equations of motion of the DIS 2.0.3 dead
/// reckoning algorithms", as Open-DIS tests it. It settles what the body's acceleration means.
#[test]
fn the_published_example_in_body_axes_comes_out() {
    let spatial = Spatial {
        algorithm: Rvb,
        is_frozen: false,
        position: [6_378_137.0, 5.0, 10.0],
        orientation: [15.0, 20.0, 25.0].map(f32::to_radians),
        velocity: [30.0, 35.0, 40.0],
        acceleration: [-80.0, -85.0, -90.0],
        angular_velocity: [-60.0, -65.0, -70.0].map(f32::to_radians),
    };
    let (turned, fixed) = ([-23.07, -8.68, -10.86], [15.0, 20.0, 25.0]);
    let slowed = [-10.0, -7.5, -5.0];
    for (algorithm, position, degrees, velocity) in [
        (Fpb, [6_378_157.13, 18.06, 28.85], fixed, spatial.velocity),
        (Rpb, [6_378_156.77, 18.75, 28.73], turned, spatial.velocity),
        (Rvb, [6_378_144.03, 10.46, 18.32], turned, slowed),
        (Fvb, [6_378_144.46, 9.62, 18.47], fixed, slowed),
    ] {
        let later = Spatial { algorithm, ..spatial }.after(0.5);
        let wide = |vector: [f32; 3]| DVec3::from(vector.map(f64::from));
        assert_near(later.position.into(), position.into(), 0.01);
        assert_near(wide(later.orientation.map(f32::to_degrees)), degrees.into(), 0.01);
        assert_near(wide(later.velocity), wide(velocity), 1e-4);
    }
}

/// Runge-Kutta on the position and the three body axes, from the rates of an update.
fn integrate(spatial: &Spatial, seconds: f64) -> (DVec3, DMat3) {
    let [velocity, acceleration, spin, angles] =
        [spatial.velocity, spatial.acceleration, spatial.angular_velocity, spatial.orientation]
            .map(|vector| DVec3::from(vector.map(f64::from)));
    let skew = DMat3::from_cols(spin.cross(DVec3::X), spin.cross(DVec3::Y), spin.cross(DVec3::Z));
    let slope = |time: f64, axes: DMat3| {
        let frame = if spatial.algorithm as u8 >= 6 { axes } else { DMat3::IDENTITY };
        (frame * (velocity + acceleration * time), axes * skew)
    };
    let mut position = DVec3::from(spatial.position);
    let mut axes = DMat3::from_rotation_z(angles.x)
        * DMat3::from_rotation_y(angles.y)
        * DMat3::from_rotation_x(angles.z);
    let step = seconds / 2000.0;
    for time in (0..2000).map(|steps| f64::from(steps) * step) {
        let a = slope(time, axes);
        let b = slope(time + step / 2.0, axes + a.1 * (step / 2.0));
        let c = slope(time + step / 2.0, axes + b.1 * (step / 2.0));
        let d = slope(time + step, axes + c.1 * step);
        position += (a.0 + (b.0 + c.0) * 2.0 + d.0) * (step / 6.0);
        axes += (a.1 + (b.1 + c.1) * 2.0 + d.1) * (step / 6.0);
    }
    (position, axes)
}

#[test]
fn all_agree_with_integration_however_slowly_they_rotate() {
    for algorithm in Algorithm::ALL {
        for scale in [0.0, 1e-30, 1e-12, 1e-8, 1e-5, 1e-3, 0.1, 0.37, 0.38, 1.0] {
            let angular_velocity = tumbling().angular_velocity * scale;
            let spatial = Spatial::new(algorithm, &Motion { angular_velocity, ..tumbling() });
            let (later, (position, axes)) = (spatial.motion_after(10.0), integrate(&spatial, 10.0));
            assert_near(later.position, position, 1e-9);
            assert!(DMat3::from_quat(later.orientation).abs_diff_eq(axes, 1e-12), "{algorithm:?}");
        }
    }
}

#[test]
fn the_rates_are_the_derivatives_of_the_path() {
    for algorithm in Algorithm::ALL {
        let [before, now, after] =
            [2.9999, 3.0, 3.0001].map(|seconds| algorithm.extrapolate(&tumbling(), seconds));
        assert_near((after.position - before.position) / 0.0002, now.velocity, 1e-6);
        assert_near((after.velocity - before.velocity) / 0.0002, now.acceleration, 1e-6);
    }
}

#[test]
fn a_path_is_the_same_in_local_and_in_geocentric_axes() {
    let frame = LocalFrame::at(Geodetic::from_degrees(-33.0, 151.0, 500.0));
    for algorithm in Algorithm::ALL {
        let geocentric = algorithm.extrapolate(&tumbling().to_geocentric(&frame), 5.0);
        assert_same(&geocentric.to_local(&frame), &algorithm.extrapolate(&tumbling(), 5.0), 1e-8);
    }
}

#[test]
fn an_update_carried_forward_describes_the_same_path() {
    for algorithm in Algorithm::ALL {
        let spatial = Spatial::new(algorithm, &tumbling());
        assert_same(&spatial.after(2.0).motion_after(3.0), &spatial.motion_after(5.0), 1e-3);

        let frozen = Spatial { is_frozen: true, ..spatial };
        assert_eq!(frozen.after(2.0), frozen);
        let at_rest = Motion::at_rest(tumbling().position, tumbling().orientation);
        assert_same(&frozen.motion_after(5.0), &at_rest, 1e-6);
    }
}
