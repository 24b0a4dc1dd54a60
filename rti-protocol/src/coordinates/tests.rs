use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DQuat, DVec3};

use super::*;

#[track_caller]
fn assert_near(found: DVec3, expected: DVec3, tolerance: f64) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}

#[test]
fn places_are_where_proj_has_them() {
    for ([latitude, longitude, altitude], geocentric) in [
        ([52.0, 5.0, 0.0], [3919986.754103, 342954.402156, 5002803.345483]),
        ([-33.8688, 151.2093, 58.0], [-4646093.477288, 2553229.535817, -3534404.710910]),
        ([11.3733, 142.5917, -10935.0], [-4958968.778266, 3792556.331715, 1247358.131501]),
        ([-89.999, -120.0, 2835.0], [-55.871730, -96.772675, -6359587.313270]),
        ([0.5, -75.2, 35786000.0], [10770240.235606, -40763723.166977, 367574.249625]),
    ] {
        let place = Geodetic::from_degrees(latitude, longitude, altitude);
        assert_near(place.to_geocentric(), geocentric.into(), 1e-6);
    }
}

#[test]
fn a_place_comes_back_from_any_latitude_and_altitude() {
    let near_poles = [-89.999_999_9, 89.999_999_9, 1e-9];
    for latitude in (-90..=90).map(f64::from).chain(near_poles) {
        for altitude in [-5_350_000.0, -11_000.0, 0.0, 12_000.0, 400_000.0, 35_786_000.0] {
            let place = Geodetic::from_degrees(latitude, 1.9 * latitude, altitude);
            let back = Geodetic::from_geocentric(place.to_geocentric());
            assert!((back.latitude - place.latitude).abs() < 1e-14, "{back:?} is not {place:?}");
            assert!((back.longitude - place.longitude).abs() < 1e-14, "{back:?} is not {place:?}");
            assert!((back.altitude - altitude).abs() < 1e-7, "{back:?} is not {place:?}");
        }
    }
}

#[test]
fn points_on_the_polar_axis_have_a_place() {
    let south = Geodetic::from_geocentric(DVec3::new(0.0, 0.0, -6_356_852.314_245));
    assert!(south.latitude == -FRAC_PI_2 && (south.altitude - 100.0).abs() < 1e-6, "{south:?}");
    // Where an entity is whose simulator has not placed it yet.
    assert_near(Geodetic::from_geocentric(DVec3::ZERO).to_geocentric(), DVec3::ZERO, 1e-6);
}

#[test]
fn the_local_axes_follow_longitude_latitude_and_altitude() {
    let place = Geodetic::from_degrees(-33.0, 151.0, 500.0);
    let towards = |other: Geodetic| LocalFrame::at(place).to_local(other.to_geocentric());
    let east = towards(Geodetic { longitude: place.longitude + 1e-7, ..place });
    let north = towards(Geodetic { latitude: place.latitude + 1e-7, ..place });
    assert_near(east.normalize(), DVec3::X, 1e-6);
    assert_near(north.normalize(), DVec3::Y, 1e-6);
    assert_near(towards(Geodetic { altitude: 600.0, ..place }), DVec3::Z * 100.0, 1e-6);
}

#[test]
fn heading_is_clockwise_from_north_pitch_is_up_and_roll_is_to_the_right() {
    let place = Geodetic::from_degrees(-33.0, 151.0, 500.0);
    let local = |yaw, pitch, roll, axis: DVec3| {
        let orientation = place.orientation(Angles::from_degrees(yaw, pitch, roll));
        LocalFrame::at(place).rotation.conjugate() * (orientation * axis)
    };
    let cos_30 = 0.75_f64.sqrt();
    assert_near(local(30.0, 0.0, 0.0, DVec3::X), DVec3::new(0.5, cos_30, 0.0), 1e-14);
    assert_near(local(90.0, 30.0, 0.0, DVec3::X), DVec3::new(cos_30, 0.0, 0.5), 1e-14);
    assert_near(local(0.0, 0.0, 30.0, DVec3::Y), DVec3::new(cos_30, 0.0, -0.5), 1e-14);

    let attitude = Angles { yaw: -2.5, pitch: 0.4, roll: 3.0 };
    let Angles { yaw, pitch, roll } = place.attitude(place.orientation(attitude));
    assert_near(DVec3::new(yaw, pitch, roll), DVec3::new(-2.5, 0.4, 3.0), 1e-14);
}

#[test]
fn heading_east_at_zero_zero_has_the_euler_angles_of_dis() {
    // The nose points along y, and the right wing south, along −z.
    let east = Geodetic::default().orientation(Angles::from_degrees(90.0, 0.0, 0.0));
    let Angles { yaw, pitch, roll } = east.into();
    assert_near(DVec3::new(yaw, pitch, roll), DVec3::new(FRAC_PI_2, 0.0, -FRAC_PI_2), 1e-14);
}

#[test]
fn angles_keep_an_orientation_at_and_near_a_vertical_pitch() {
    for short in [0.0, 1e-15, 1e-14, 1e-12, 1e-8, 1e-4, 1.0] {
        for (sign, yaw, roll) in [(1.0, 0.7, -2.9), (-1.0, 0.7, 2.9), (-1.0, -3.0, -3.0)] {
            let orientation = DQuat::from(Angles { yaw, pitch: sign * (FRAC_PI_2 - short), roll });
            for angles in [orientation, -orientation].map(Angles::from) {
                let [found, expected] = [angles.into(), orientation].map(DMat3::from_quat);
                assert!(found.abs_diff_eq(expected, 1e-14), "{angles:?}");
                assert!(angles.yaw.abs() <= PI && angles.roll.abs() <= PI, "{angles:?}");
            }
        }
    }
}
