//! Which exceptions each call may raise.
//!
//! The 2010 C++ API has exception specifications, so any other one would abort the federate.

use super::Edition;
use crate::Error::{self, *};

/// The name that `error` has as the response to the call with this number, or `None` if that call
/// does not declare it.
///
/// For two exceptions of the 2010 API, Pitch's C++ client wants the names of that API and its Java
/// client those of HLA 4.
pub fn declared_name(
    error: &Error,
    call: u16,
    edition: Edition,
    is_cpp: bool,
) -> Option<&'static str> {
    if edition == Edition::Evolved && matches!(error, Unauthorized(_) | InvalidCredentials(_)) {
        return declares(call, &ConnectionFailed(String::new())).then_some("ConnectionFailed");
    }
    declares(call, error).then(|| match (edition, error) {
        (Edition::Hla4, _) => error.name(),
        (_, InconsistentFOM(_)) => "InconsistentFDD",
        (_, InvalidTransportationTypeHandle(_)) => "InvalidTransportationType",
        (_, InvalidMIM(_)) => "ErrorReadingMIM",
        (_, InvalidFOM(_) | ErrorReadingFOM(_)) if is_cpp => "ErrorReadingFDD",
        (_, InvalidFOM(_)) => "ErrorReadingFOM",
        (_, CouldNotOpenFOM(_)) if is_cpp => "CouldNotOpenFDD",
        _ => error.name(),
    })
}

fn declares(call: u16, error: &Error) -> bool {
    match error {
        RTIinternalError(_) => true,
        // Only a client raises these.
        CallNotAllowedFromWithinCallback(_)
        | CouldNotDecode(_)
        | CouldNotEncode(_)
        | TimedOut(_) => false,
        InvalidCredentials(_) => matches!(call, 2 | 4),
        Unauthorized(_) => matches!(call, 1..=4 | 6..=12 | 15..=18),
        AlreadyConnected(_) | ConnectionFailed(_) => matches!(call, 1..=4),
        AsynchronousDeliveryAlreadyDisabled(_) => matches!(call, 99),
        AsynchronousDeliveryAlreadyEnabled(_) => matches!(call, 98),
        AttributeAcquisitionWasNotRequested(_) | AttributeAlreadyOwned(_) => matches!(call, 86),
        AttributeAlreadyBeingAcquired(_) => matches!(call, 82),
        AttributeAlreadyBeingChanged(_) => matches!(call, 73),
        AttributeAlreadyBeingDivested(_) => matches!(call, 79),
        AttributeDivestitureWasNotRequested(_) => matches!(call, 80 | 85),
        AttributeNotDefined(_) => {
            matches!(call, 35 | 37 | 43..=46 | 48 | 62 | 63 | 71..=75 | 78..=88 | 106 | 107 | 112..=118 | 123 | 132 | 134)
        }
        AttributeNotOwned(_) => matches!(call, 62 | 63 | 73 | 78..=80 | 83..=85 | 106),
        AttributeNotPublished(_) => matches!(call, 81 | 82 | 112 | 113),
        CouldNotCreateLogicalTimeFactory(_) => matches!(call, 7 | 9 | 11 | 15..=18),
        CouldNotOpenFOM(_) | ErrorReadingFOM(_) | InconsistentFOM(_) | InvalidFOM(_) => {
            matches!(call, 6..=11 | 16 | 18)
        }
        CouldNotOpenMIM(_) | DesignatorIsHLAstandardMIM(_) | ErrorReadingMIM(_) | InvalidMIM(_) => {
            matches!(call, 10 | 11)
        }
        DeletePrivilegeNotHeld(_) => matches!(call, 68 | 69),
        FederateAlreadyExecutionMember(_) => matches!(call, 15..=18),
        FederateHandleNotKnown(_) => matches!(call, 125),
        FederateHasNotBegunSave(_) => matches!(call, 26 | 27),
        FederateIsExecutionMember(_) => matches!(call, 5),
        FederateNameAlreadyInUse(_) => matches!(call, 17 | 18),
        FederateNotExecutionMember(_) => matches!(call, 19..=178),
        FederateOwnsAttributes(_) => matches!(call, 19 | 70 | 81 | 82),
        FederateServiceInvocationsAreBeingReportedViaMOM(_) => matches!(call, 49 | 50 | 119),
        FederateUnableToUseTime(_) => matches!(call, 24),
        FederatesCurrentlyJoined(_) => matches!(call, 12),
        FederationExecutionAlreadyExists(_) => matches!(call, 6..=11),
        FederationExecutionDoesNotExist(_) => matches!(call, 12 | 15..=18),
        IllegalName(_) => matches!(call, 56 | 58),
        InTimeAdvancingState(_) => matches!(call, 89 | 91 | 93..=97 | 103),
        InteractionClassAlreadyBeingChanged(_) => matches!(call, 76),
        InteractionClassNotDefined(_) => {
            matches!(call, 38..=40 | 42 | 49..=53 | 55 | 64..=67 | 76 | 77 | 108 | 119..=122)
        }
        InteractionClassNotPublished(_) => matches!(call, 64..=67 | 76 | 108 | 121 | 122),
        InteractionParameterNotDefined(_) => matches!(call, 64..=67 | 121 | 122 | 138),
        InvalidAttributeHandle(_) => matches!(call, 132),
        InvalidDimensionHandle(_) => matches!(call, 109 | 146 | 147),
        InvalidFederateHandle(_) => matches!(call, 21 | 125 | 152),
        InvalidInteractionClassHandle(_) => matches!(call, 136..=138 | 144 | 154),
        InvalidLogicalTime(_) => matches!(call, 24 | 63 | 65 | 67 | 69 | 93..=97 | 122),
        InvalidLookahead(_) => matches!(call, 89 | 103),
        InvalidMessageRetractionHandle(_) | MessageCanNoLongerBeRetracted(_) => matches!(call, 105),
        InvalidObjectClassHandle(_) => matches!(call, 127 | 131 | 132 | 143 | 153),
        InvalidObjectInstanceHandle(_) => matches!(call, 155),
        InvalidOrderName(_) => matches!(call, 139),
        InvalidOrderType(_) => matches!(call, 140),
        InvalidParameterHandle(_) => matches!(call, 138),
        InvalidRangeBound(_) => matches!(call, 150),
        InvalidRegion(_) => matches!(call, 110..=123 | 148..=150),
        InvalidRegionContext(_) => matches!(call, 112..=114 | 116 | 117 | 119 | 121..=123),
        InvalidResignAction(_) => matches!(call, 19),
        InvalidServiceGroup(_) => matches!(call, 151),
        InvalidTransportationName(_) => matches!(call, 141),
        InvalidTransportationTypeHandle(_) => matches!(call, 73 | 74 | 76 | 142),
        InvalidUpdateRateDesignator(_) => matches!(call, 44 | 46 | 117 | 133),
        LogicalTimeAlreadyPassed(_) => matches!(call, 24 | 93..=97),
        NameNotFound(_) => matches!(call, 124 | 126 | 131 | 135 | 137 | 145),
        NameSetWasEmpty(_) => matches!(call, 58),
        NoAcquisitionPending(_) => matches!(call, 80),
        NotConnected(_) => matches!(call, 6..=178),
        ObjectClassNotDefined(_) => {
            matches!(call, 35..=37 | 40..=48 | 52..=55 | 60 | 61 | 72 | 74 | 107 | 112 | 113 | 116..=118 | 123)
        }
        ObjectClassNotPublished(_) => matches!(call, 60 | 61 | 81 | 82 | 112 | 113),
        ObjectInstanceNameInUse(_) => matches!(call, 61 | 113),
        ObjectInstanceNameNotReserved(_) => matches!(call, 57 | 59 | 61 | 113),
        ObjectInstanceNotKnown(_) => {
            matches!(call, 62 | 63 | 66..=71 | 73 | 75 | 78..=88 | 106 | 114 | 115 | 128..=130 | 134)
        }
        OwnershipAcquisitionPending(_) => matches!(call, 19 | 36 | 37 | 70),
        RegionDoesNotContainSpecifiedDimension(_) => matches!(call, 149 | 150),
        RegionInUseForUpdateOrSubscription(_) => matches!(call, 111),
        RegionNotCreatedByThisFederate(_) => matches!(call, 110..=123 | 150),
        ReportServiceInvocationsAreSubscribed(_) => matches!(call, 169),
        RequestForTimeConstrainedPending(_) => matches!(call, 91 | 93..=97),
        RequestForTimeRegulationPending(_) => matches!(call, 89 | 93..=97),
        RestoreInProgress(_) => {
            matches!(call, 15..=18 | 20..=27 | 29 | 30 | 35..=123 | 148..=150 | 156..=178)
        }
        RestoreNotInProgress(_) => matches!(call, 33),
        RestoreNotRequested(_) => matches!(call, 31 | 32),
        SaveInProgress(_) => {
            matches!(call, 15..=18 | 20..=24 | 30..=32 | 34..=123 | 148..=150 | 156..=178)
        }
        SaveNotInProgress(_) => matches!(call, 28),
        SaveNotInitiated(_) => matches!(call, 25),
        SynchronizationPointLabelNotAnnounced(_) => matches!(call, 22),
        TimeConstrainedAlreadyEnabled(_) => matches!(call, 91),
        TimeConstrainedIsNotEnabled(_) => matches!(call, 92),
        TimeRegulationAlreadyEnabled(_) => matches!(call, 89),
        TimeRegulationIsNotEnabled(_) => matches!(call, 90 | 103..=105),
    }
}
