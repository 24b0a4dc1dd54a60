//! From a sender, over the wire, to a receiver.

use fom::encoding::Encoding;

use super::{Algorithm::*, *};

fn over_the_wire(spatial: Spatial) -> Spatial {
    Spatial::from_bytes(&Spatial::to_bytes(&spatial).unwrap()).unwrap()
}

fn resting_at(x: f64, yaw: f64) -> Motion {
    Motion::at_rest(DVec3::X * x, DQuat::from_rotation_z(yaw))
}

#[test]
fn a_gentle_turn_stays_within_the_thresholds_on_under_a_tenth_of_the_updates() {
    // A full circle at 200 m/s, banked by 20°, simulated at 20 Hz.
    let (turn, steps) = (Turn { speed: 200.0, rate: 1.0_f64.to_radians() }, 360 * 20);
    let thresholds = Thresholds::default();
    for algorithm in Algorithm::ALL.into_iter().filter(|algorithm| algorithm.moves()) {
        let mut sender = Sender::new(algorithm, thresholds);
        let mut receiver = Receiver::new(Smoothing::NONE);
        let (mut updates, mut worst) = (0, 0.0_f64);
        for time in (0..steps).map(|step| f64::from(step) / 20.0) {
            let truth = turn.at(time);
            if let Some(spatial) = sender.update(time, &truth) {
                receiver.update(time, over_the_wire(spatial), time);
                updates += 1;
            }
            let shown = receiver.motion(time).unwrap();
            worst = worst.max(shown.position.distance(truth.position));
            assert!(shown.position.distance(truth.position) <= thresholds.position);
            assert!(shown.angle_to(&truth) <= thresholds.orientation);
        }
        println!("{algorithm:?}: {updates} updates in {steps} steps, at most {worst:.4} m off");
        assert!(updates * 10 < steps, "{algorithm:?} sent {updates} updates");
    }
}

#[test]
fn an_update_is_due_for_each_reason_and_for_no_other() {
    let mut sender = Sender::new(Fpw, Thresholds::default());
    for (time, x, yaw, is_due) in [
        (0.0, 0.0, 0.0, true),
        (1.0, 0.99, 2.99, false),
        (2.0, 1.01, 0.0, true),
        (3.0, 1.01, 3.01, true),
        (7.99, 1.01, 3.01, false),
        (8.0, 1.01, 3.01, true),
        // After a restore.
        (4.0, 1.01, 3.01, true),
        (5.0, 1.01, 179.0, true),
        (6.0, 1.01, -179.0, false),
    ] {
        let update = sender.update(time, &resting_at(x, f64::to_radians(yaw)));
        assert_eq!(update.is_some(), is_due, "at {time}");
    }
    let still = resting_at(1.01, 179.0_f64.to_radians());
    sender.make_due();
    assert!(sender.update(6.1, &still).is_some());
    sender.set_frozen(true);
    assert!(sender.update(6.2, &still).unwrap().is_frozen);
    assert_eq!(sender.update(6.3, &still), None);
}

#[test]
fn a_correction_is_spread_over_the_period_even_if_another_interrupts_it() {
    let mut receiver = Receiver::new(Smoothing { period: 2.0, longest_jump: 100.0 });
    assert_eq!(receiver.motion(0.0), None);
    receiver.update(0.0, Spatial::new(Fpw, &resting_at(0.0, 3.0)), 0.0);
    receiver.update(1.0, Spatial::new(Fpw, &resting_at(8.0, -3.0)), 1.0);
    assert_same(&receiver.motion(1.0).unwrap(), &resting_at(0.0, 3.0), 1e-6);
    // The short way round.
    let halfway = resting_at(4.0, std::f64::consts::PI);
    assert_same(&receiver.motion(2.0).unwrap(), &halfway, 1e-6);

    receiver.update(2.0, Spatial::new(Fpw, &resting_at(20.0, 0.0)), 2.0);
    assert_same(&receiver.motion(2.0).unwrap(), &halfway, 1e-6);
    assert_same(&receiver.motion(4.0).unwrap(), &resting_at(20.0, 0.0), 1e-6);

    receiver.update(5.0, Spatial::new(Fpw, &resting_at(121.0, 1.0)), 5.0);
    assert_same(&receiver.motion(5.0).unwrap(), &resting_at(121.0, 1.0), 1e-6);
}

#[test]
fn a_late_update_counts_from_its_own_time_and_a_stale_or_broken_one_not_at_all() {
    let turn = Turn { speed: 200.0, rate: 0.05 };
    let mut receiver = Receiver::new(Smoothing::default());
    let good = Spatial::new(Rpb, &turn.at(10.0));
    assert!(receiver.update(10.0, good, 10.3));
    assert!(!receiver.update(9.0, Spatial::default(), 10.4));
    assert!(!receiver.update(f64::NAN, good, 10.4));
    assert!(!receiver.update(10.4, Spatial { orientation: [f32::NAN; 3], ..good }, 10.4));
    assert_same(&receiver.motion(10.5).unwrap(), &turn.at(10.5), 1e-4);
    assert_eq!(receiver.updated_at(), Some(10.0));
}

#[test]
fn numbers_that_are_not_finite_cause_no_panic() {
    for algorithm in Algorithm::ALL {
        for bad in [f32::NAN, f32::INFINITY, f32::MAX] {
            let good = Spatial::new(algorithm, &tumbling());
            let spatial = Spatial { orientation: [bad; 3], angular_velocity: [bad; 3], ..good };
            assert_eq!(spatial.after(1.0).is_finite(), bad.is_finite());
        }
    }
}

#[test]
fn each_alternative_ends_with_the_rates_of_its_algorithm() {
    let (velocity, acceleration, angular_velocity) = ([7.0; 3], [8.0; 3], [9.0; 3]);
    let (fp, rp) = (&[velocity][..], &[velocity, angular_velocity][..]);
    let (fv, rv) = (&[velocity, acceleration][..], &[velocity, acceleration, angular_velocity][..]);
    for (number, rates) in (1..).zip([&[], fp, rp, rv, fv, fp, rp, rv, fv]) {
        let spatial = Spatial {
            algorithm: Algorithm::from_number(number).unwrap(),
            is_frozen: true,
            position: [1.0, 2.0, 3.0],
            orientation: [4.0, 5.0, 6.0],
            velocity,
            acceleration,
            angular_velocity,
        };
        let mut expected = vec![number, 0, 0, 0, 0, 0, 0, 0];
        expected.extend(spatial.position.map(f64::to_be_bytes).concat());
        expected.extend([1, 0, 0, 0]);
        let singles = spatial.orientation.into_iter().chain(rates.concat());
        expected.extend(singles.flat_map(f32::to_be_bytes));
        assert_eq!(Spatial::to_bytes(&spatial).unwrap(), expected);
        assert_eq!(Spatial::to_bytes(&over_the_wire(spatial)).unwrap(), expected);
        assert!(Spatial::from_bytes(&expected[..expected.len() - 1]).is_err());
    }
    assert!(Spatial::from_bytes(&[0; 48]).is_err());
}
