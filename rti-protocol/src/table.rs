//! The service table. Adding a service means a row here and a handler in the engine.
//!
//! The numbers in brackets are those of the IEEE Federate Protocol, one for each overload. The
//! first is also the service's tag in the native protocol, so it never changes. Numbers from 1000
//! up belong to services that only the native protocol has.
//!
//! A row that ends in `=> name` gets a method of that name in the SDK. The other services have
//! overloads or skip the reply, and their methods are written out there.

/// Hands the table of calls, by group, to the macro `$reader`.
#[macro_export]
macro_rules! with_calls {
    ($reader:ident) => { $reader! {
        /// Calls about federations as a whole. They need a connection, not membership.
        Execution(ExecutionCall) {
            /// Creates a federation. With `if_absent`, a running one that has all that the modules
            /// define is as good.
            [6, 7, 8, 9, 10, 11] CreateFederationExecution(federation: String, modules: Vec<FomModule>, mim: Option<FomModule>, time_type: TimeType, if_absent: bool);
            /// Ends a federation that has no members.
            [12] DestroyFederationExecution(federation: String) => destroy_federation_execution;
            /// Asks for `ReportFederationExecutions`.
            [13] ListFederationExecutions() => list_federation_executions;
            /// Asks for `ReportFederationExecutionMembers`, or
            /// `ReportFederationExecutionDoesNotExist`.
            [14] ListFederationExecutionMembers(federation: String) => list_federation_execution_members;
            /// Joins a federation, adding `modules` to its FOM.
            [15, 16, 17, 18] JoinFederationExecution(name: Option<String>, federate_type: String, federation: String, modules: Vec<FomModule>) -> Admission;
            /// Does nothing. Its reply shows that all earlier calls have been handled.
            [1000] Flush();
            /// Says whether the caller has read far more callbacks than it has taken.
            [1010] ReportBacklog(behind: bool);
            /// Says how many of the RTI's bytes the caller has. It costs no credit.
            [1011] ReportReceived(bytes: u64);
            /// Ends the session at once. A member counts as lost.
            [1012] Terminate();
            /// Says who the caller is. An RTI that has users takes no other call before it.
            [1013] Connect(credentials: Credentials);
        }

        /// Calls about the caller's membership and the other members.
        Federation(FederationCall) {
            /// Leaves the federation.
            [19] ResignFederationExecution(action: ResignAction);
            /// Opens a synchronization point for `set`, or for everybody if that is empty.
            [20, 21] RegisterFederationSynchronizationPoint(label: String, tag: Tag, set: FederateHandleSet);
            /// Reports that the caller has reached a synchronization point.
            [22] SynchronizationPointAchieved(label: String, successfully: bool) => synchronization_point_achieved;
            /// The handle of the member with this name.
            [124] GetFederateHandle(name: String) -> FederateHandle => get_federate_handle;
            /// The name of a member.
            [125] GetFederateName(federate: FederateHandle) -> String => get_federate_name;
            /// The action that the RTI resigns this federate with if it is lost or dropped.
            [166] GetAutomaticResignDirective() -> ResignAction => get_automatic_resign_directive;
            /// Sets the action that the RTI resigns this federate with if it is lost or dropped.
            [167] SetAutomaticResignDirective(action: ResignAction) => set_automatic_resign_directive;
            /// A federate's coordinate on the dimension `HLAfederate`.
            [152] NormalizeFederateHandle(federate: FederateHandle) -> u32 => normalize_federate_handle;
            /// One of the caller's own switches.
            [156, 158, 160, 162, 164, 168, 170, 172] GetFederateSwitch(switch: FederateSwitch) -> bool;
            /// Sets one of the caller's own switches.
            [157, 159, 161, 163, 165, 169, 171, 173] SetFederateSwitch(switch: FederateSwitch, on: bool);
            /// One of the federation's switches.
            [174, 175, 176, 177, 178] GetFederationSwitch(switch: FederationSwitch) -> bool;
            /// Tells which of `names` are not members, and asks for a notice whenever that changes.
            [1001] WatchFederates(names: Vec<String>) -> Vec<String>;
            /// Reports that the caller has taken `count` more of the callbacks that
            /// [`Callback::is_acknowledged`] holds for.
            [1002] Acknowledge(count: u32);
            /// Passes on a call that the SDK has answered or refused by itself, for the MOM to report.
            [1003] ReportSettledCall(call: wire::Packed, outcome: Result<Reply>);
        }

        /// Save and restore.
        Save(SaveCall) {
            /// Asks for a save, as soon as possible or at `time`.
            [23, 24] RequestFederationSave(label: String, time: Option<LogicalTime>);
            /// Reports that the caller has begun to save its own state.
            [25] FederateSaveBegun() => federate_save_begun;
            /// Reports that the caller has saved its own state, or has failed to.
            [26, 27] FederateSaveEnded(complete: bool);
            /// Makes the save that is under way fail.
            [28] AbortFederationSave() => abort_federation_save;
            /// Asks for `FederationSaveStatusResponse`.
            [29] QueryFederationSaveStatus() => query_federation_save_status;
            /// Asks for the save with this label to be restored. A callback tells whether it can be.
            [30] RequestFederationRestore(label: String) => request_federation_restore;
            /// Reports that the caller has restored its own state, or has failed to.
            [31, 32] FederateRestoreEnded(complete: bool);
            /// Makes the restore that is under way fail.
            [33] AbortFederationRestore() => abort_federation_restore;
            /// Asks for `FederationRestoreStatusResponse`.
            [34] QueryFederationRestoreStatus() => query_federation_restore_status;
        }

        /// Declaring what the caller sends, and how.
        Publish(PublishCall) {
            /// Adds to the attributes published at `class`. The first one brings the privilege to
            /// delete with it.
            [35] PublishObjectClassAttributes(class: ObjectClassHandle, attributes: AttributeHandleSet) => publish_object_class_attributes;
            /// Stops publishing at `class`, and gives up what the caller owns in its objects.
            [36] UnpublishObjectClass(class: ObjectClassHandle) => unpublish_object_class;
            /// Stops publishing these attributes at `class`, and gives up their ownership.
            [37] UnpublishObjectClassAttributes(class: ObjectClassHandle, attributes: AttributeHandleSet) => unpublish_object_class_attributes;
            /// Allows the caller to send interactions of exactly this class.
            [38] PublishInteractionClass(class: InteractionClassHandle) => publish_interaction_class;
            /// Stops publishing an interaction class.
            [39] UnpublishInteractionClass(class: InteractionClassHandle) => unpublish_interaction_class;
            /// Allows the caller to direct these interactions at objects that it knows as `class`.
            [40] PublishObjectClassDirectedInteractions(class: ObjectClassHandle, interactions: InteractionClassHandleSet) => publish_object_class_directed_interactions;
            /// Stops publishing these directed interactions at `class`, or all of them.
            [41, 42] UnpublishObjectClassDirectedInteractions(class: ObjectClassHandle, interactions: Option<InteractionClassHandleSet>);
            /// Sets the transportation that these attributes have in objects the caller comes to own.
            [74] ChangeDefaultAttributeTransportationType(class: ObjectClassHandle, attributes: AttributeHandleSet, transportation: TransportationTypeHandle) => change_default_attribute_transportation_type;
            /// Sets the order that these attributes have in objects the caller comes to own.
            [107] ChangeDefaultAttributeOrderType(class: ObjectClassHandle, attributes: AttributeHandleSet, order: OrderType) => change_default_attribute_order_type;
            /// Sets the preferred order of the caller's interactions of this class.
            [108] ChangeInteractionOrderType(class: InteractionClassHandle, order: OrderType) => change_interaction_order_type;
        }

        /// Declaring what the caller receives.
        Subscribe(SubscribeCall) {
            /// Adds to the attributes subscribed to at `class`. An empty `rate` is the full rate.
            [43, 44, 45, 46] SubscribeObjectClassAttributes(class: ObjectClassHandle, attributes: AttributeHandleSet, active: bool, rate: String);
            /// Ends the subscriptions at `class` that have no regions. Objects already discovered
            /// stay known.
            [47] UnsubscribeObjectClass(class: ObjectClassHandle) => unsubscribe_object_class;
            /// Ends the subscription, without regions, to these attributes at `class`.
            [48] UnsubscribeObjectClassAttributes(class: ObjectClassHandle, attributes: AttributeHandleSet) => unsubscribe_object_class_attributes;
            /// Subscribes to an interaction class and, by promotion, its subclasses.
            [49, 50] SubscribeInteractionClass(class: InteractionClassHandle, active: bool);
            /// Ends the subscription, without regions, to an interaction class.
            [51] UnsubscribeInteractionClass(class: InteractionClassHandle) => unsubscribe_interaction_class;
            /// Subscribes to interactions directed at objects known as `class`.
            [52, 53] SubscribeObjectClassDirectedInteractions(class: ObjectClassHandle, interactions: InteractionClassHandleSet, universal: bool);
            /// Ends the subscription to these directed interactions at `class`, or to all of them.
            [54, 55] UnsubscribeObjectClassDirectedInteractions(class: ObjectClassHandle, interactions: Option<InteractionClassHandleSet>);
            /// Subscribes to attributes where their update regions overlap these.
            [116, 117] SubscribeObjectClassAttributesWithRegions(class: ObjectClassHandle, regions: AttributeRegions, active: bool, rate: String);
            /// Ends the subscription to these attributes with these regions.
            [118] UnsubscribeObjectClassAttributesWithRegions(class: ObjectClassHandle, regions: AttributeRegions) => unsubscribe_object_class_attributes_with_regions;
            /// Subscribes to interactions that are sent with a region that overlaps one of these.
            /// Unless it is `active`, publishers are not advised of it.
            [119] SubscribeInteractionClassWithRegions(class: InteractionClassHandle, regions: RegionHandleSet, active: bool) => subscribe_interaction_class_with_regions;
            /// Ends the subscription to an interaction class with these regions.
            [120] UnsubscribeInteractionClassWithRegions(class: InteractionClassHandle, regions: RegionHandleSet) => unsubscribe_interaction_class_with_regions;
        }

        /// Object management.
        Object(ObjectCall) {
            /// Asks for an object name. A callback tells whether the caller got it.
            [56] ReserveObjectInstanceName(name: String) => reserve_object_instance_name;
            /// Gives up a reserved name.
            [57] ReleaseObjectInstanceName(name: String) => release_object_instance_name;
            /// Asks for several object names. Each succeeds or fails by itself.
            [58] ReserveMultipleObjectInstanceNames(names: Vec<String>);
            /// Gives up several reserved names: all of them, or none.
            [59] ReleaseMultipleObjectInstanceNames(names: Vec<String>);
            /// Creates the caller's object number `serial`.
            [60, 61, 112, 113] RegisterObjectInstance(class: ObjectClassHandle, name: Option<String>, regions: AttributeRegions, serial: u32) -> ObjectInstanceHandle;
            /// Sends new values of attributes that the caller owns.
            [62, 63] UpdateAttributeValues(object: ObjectInstanceHandle, values: AttributeValues, tag: Tag, stamp: Option<Stamp>) -> Option<MessageRetractionHandle>;
            /// Sends an interaction.
            [64, 65, 66, 67, 121, 122] SendInteraction(class: InteractionClassHandle, reach: Reach, values: ParameterValues, tag: Tag, stamp: Option<Stamp>) -> Option<MessageRetractionHandle>;
            /// Deletes an object.
            [68, 69] DeleteObjectInstance(object: ObjectInstanceHandle, tag: Tag, stamp: Option<Stamp>) -> Option<MessageRetractionHandle>;
            /// Forgets an object. It is discovered again if the caller's subscriptions call for it.
            [70] LocalDeleteObjectInstance(object: ObjectInstanceHandle) => local_delete_object_instance;
            /// Asks the owners of these attributes of one object to send their values.
            [71] RequestInstanceAttributeValueUpdate(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => request_instance_attribute_value_update;
            /// Asks the owners of these attributes, in all objects of `class` and its subclasses,
            /// to send their values.
            [72] RequestClassAttributeValueUpdate(class: ObjectClassHandle, attributes: AttributeHandleSet, tag: Tag) => request_class_attribute_value_update;
            /// Asks the owners of these attributes, where their update regions overlap these, to
            /// send their values.
            [123] RequestAttributeValueUpdateWithRegions(class: ObjectClassHandle, regions: AttributeRegions, tag: Tag) => request_attribute_value_update_with_regions;
            /// Asks to send owned attributes with another transportation type. It takes effect with
            /// `ConfirmAttributeTransportationTypeChange`.
            [73] RequestAttributeTransportationTypeChange(object: ObjectInstanceHandle, attributes: AttributeHandleSet, transportation: TransportationTypeHandle) => request_attribute_transportation_type_change;
            /// Asks for `ReportAttributeTransportationType`.
            [75] QueryAttributeTransportationType(object: ObjectInstanceHandle, attribute: AttributeHandle) => query_attribute_transportation_type;
            /// Asks to send an interaction class with another transportation type. It takes effect
            /// with `ConfirmInteractionTransportationTypeChange`.
            [76] RequestInteractionTransportationTypeChange(class: InteractionClassHandle, transportation: TransportationTypeHandle) => request_interaction_transportation_type_change;
            /// Asks for `ReportInteractionTransportationType`.
            [77] QueryInteractionTransportationType(federate: FederateHandle, class: InteractionClassHandle) => query_interaction_transportation_type;
            /// Sets the preferred order of attributes that the caller owns.
            [106] ChangeAttributeOrderType(object: ObjectInstanceHandle, attributes: AttributeHandleSet, order: OrderType) => change_attribute_order_type;
            /// The class that the caller registered or discovered an object as.
            [128] GetKnownObjectClassHandle(object: ObjectInstanceHandle) -> ObjectClassHandle => get_known_object_class_handle;
            /// The known object with this name.
            [129] GetObjectInstanceHandle(name: String) -> ObjectInstanceHandle => get_object_instance_handle;
            /// The name of a known object.
            [130] GetObjectInstanceName(object: ObjectInstanceHandle) -> String => get_object_instance_name;
            /// The highest rate, in Hz, at which the caller subscribes to an attribute of a known
            /// object. 0 stands for the full rate.
            [134] GetUpdateRateValueForAttribute(object: ObjectInstanceHandle, attribute: AttributeHandle) -> f64 => get_update_rate_value_for_attribute;
            /// An object's coordinate on the dimension `HLAobjectInstance`.
            [155] NormalizeObjectInstanceHandle(object: ObjectInstanceHandle) -> u32 => normalize_object_instance_handle;
        }

        /// Ownership management.
        Ownership(OwnershipCall) {
            /// Gives up attributes at once. They go to a federate that wants them, or are offered
            /// to all that could own them.
            [78] UnconditionalAttributeOwnershipDivestiture(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => unconditional_attribute_ownership_divestiture;
            /// Offers attributes. The caller keeps them until it confirms, after
            /// `RequestDivestitureConfirmation`.
            [79] NegotiatedAttributeOwnershipDivestiture(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => negotiated_attribute_ownership_divestiture;
            /// Hands over attributes that were offered and have found a taker.
            [80] ConfirmDivestiture(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => confirm_divestiture;
            /// Asks for attributes. Their owners are asked to release them.
            [81] AttributeOwnershipAcquisition(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => attribute_ownership_acquisition;
            /// Asks for those of these attributes that are unowned or on offer.
            [82] AttributeOwnershipAcquisitionIfAvailable(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => attribute_ownership_acquisition_if_available;
            /// Turns down all who are asking for these attributes.
            [83] AttributeOwnershipReleaseDenied(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => attribute_ownership_release_denied;
            /// Hands over those of these attributes that somebody wants, and returns them.
            [84] AttributeOwnershipDivestitureIfWanted(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) -> AttributeHandleSet => attribute_ownership_divestiture_if_wanted;
            /// Withdraws an offer.
            [85] CancelNegotiatedAttributeOwnershipDivestiture(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => cancel_negotiated_attribute_ownership_divestiture;
            /// Withdraws a request for attributes. One whose outcome is on its way keeps that
            /// outcome; the others are confirmed as cancelled.
            [86] CancelAttributeOwnershipAcquisition(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => cancel_attribute_ownership_acquisition;
            /// Asks who owns these attributes. One callback follows for each distinct answer.
            [87] QueryAttributeOwnership(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => query_attribute_ownership;
            /// Whether the caller owns an attribute.
            [88] IsAttributeOwnedByFederate(object: ObjectInstanceHandle, attribute: AttributeHandle) -> bool => is_attribute_owned_by_federate;
        }

        /// Regions, and their association with attributes.
        Region(RegionCall) {
            /// Creates the caller's region number `serial`.
            [109] CreateRegion(dimensions: DimensionHandleSet, serial: u32) -> RegionHandle;
            /// Puts the ranges that have been set into effect, in one step.
            [110] CommitRegionModifications(regions: RegionHandleSet);
            /// Deletes a region that is neither associated nor subscribed with.
            [111] DeleteRegion(region: RegionHandle) => delete_region;
            /// Adds update regions to attributes of an object. They count while the caller owns
            /// the attributes, and end when it loses them.
            [114] AssociateRegionsForUpdates(object: ObjectInstanceHandle, regions: AttributeRegions) => associate_regions_for_updates;
            /// Removes update regions. An attribute with none left has the default region again.
            [115] UnassociateRegionsForUpdates(object: ObjectInstanceHandle, regions: AttributeRegions) => unassociate_regions_for_updates;
            /// The dimensions that a region was created with.
            [148] GetDimensionHandleSet(region: RegionHandle) -> DimensionHandleSet => get_dimension_handle_set;
            /// The committed range of a region on one dimension.
            [149] GetRangeBounds(region: RegionHandle, dimension: DimensionHandle) -> RangeBounds => get_range_bounds;
            /// Sets a range, to take effect with the next commit.
            [150] SetRangeBounds(region: RegionHandle, dimension: DimensionHandle, bounds: RangeBounds);
        }

        /// Time management.
        Time(TimeCall) {
            /// Asks to send in timestamp order, at least `lookahead` ahead of the caller's time.
            /// `TimeRegulationEnabled` follows.
            [89] EnableTimeRegulation(lookahead: LogicalTimeInterval) => enable_time_regulation;
            /// Stops holding back other federates, at once.
            [90] DisableTimeRegulation() => disable_time_regulation;
            /// Asks to receive in timestamp order. `TimeConstrainedEnabled` follows.
            [91] EnableTimeConstrained() => enable_time_constrained;
            /// Stops waiting for other federates, at once. Queued messages are delivered.
            [92] DisableTimeConstrained() => disable_time_constrained;
            /// Asks to advance, in one of five ways.
            [93, 94, 95, 96, 97] RequestAdvance(kind: AdvanceKind, time: LogicalTime);
            /// Lets receive-order messages through to a constrained federate between advances.
            [98] EnableAsynchronousDelivery() => enable_asynchronous_delivery;
            /// Holds a constrained federate's receive-order messages until it advances.
            [99] DisableAsynchronousDelivery() => disable_asynchronous_delivery;
            /// The greatest available logical time: the bound that the other regulating federates
            /// put on this one. `None` if there are none.
            [100] QueryGalt() -> Option<LogicalTime> => query_galt;
            /// The caller's time: that of the last grant it has been given.
            [101] QueryLogicalTime() -> LogicalTime => query_logical_time;
            /// The least timestamp that a message to this federate could still have.
            [102] QueryLits() -> Option<LogicalTime> => query_lits;
            /// Changes the lookahead. An increase applies at once, a decrease as time advances.
            [103] ModifyLookahead(lookahead: LogicalTimeInterval) => modify_lookahead;
            /// The lookahead in force.
            [104] QueryLookahead() -> LogicalTimeInterval => query_lookahead;
            /// Takes back a message that lies beyond the caller's time plus lookahead.
            [105] Retract(message: MessageRetractionHandle) => retract;
        }

        /// Look-ups in the federation's object model.
        Lookup(LookupCall) {
            /// The object class with this dotted name. `HLAobjectRoot.` may be left out.
            [126] GetObjectClassHandle(name: String) -> ObjectClassHandle => get_object_class_handle;
            /// The full name of an object class.
            [127] GetObjectClassName(class: ObjectClassHandle) -> String => get_object_class_name;
            /// The attribute with this name, declared in `class` or inherited.
            [131] GetAttributeHandle(class: ObjectClassHandle, name: String) -> AttributeHandle => get_attribute_handle;
            /// The name of an attribute of `class`.
            [132] GetAttributeName(class: ObjectClassHandle, attribute: AttributeHandle) -> String => get_attribute_name;
            /// The rate, in Hz, of a named update rate. `HLAdefault`, the full rate, gives 0.
            [133] GetUpdateRateValue(designator: String) -> f64 => get_update_rate_value;
            /// The interaction class with this dotted name. `HLAinteractionRoot.` may be left out.
            [135] GetInteractionClassHandle(name: String) -> InteractionClassHandle => get_interaction_class_handle;
            /// The full name of an interaction class.
            [136] GetInteractionClassName(class: InteractionClassHandle) -> String => get_interaction_class_name;
            /// The parameter with this name, declared in `class` or inherited.
            [137] GetParameterHandle(class: InteractionClassHandle, name: String) -> ParameterHandle => get_parameter_handle;
            /// The name of a parameter of `class`.
            [138] GetParameterName(class: InteractionClassHandle, parameter: ParameterHandle) -> String => get_parameter_name;
            /// The order type called `Receive` or `TimeStamp`.
            [139] GetOrderType(name: String) -> OrderType => get_order_type;
            /// The name of an order type.
            [140] GetOrderName(order: OrderType) -> String => get_order_name;
            /// The transportation type with this name.
            [141] GetTransportationTypeHandle(name: String) -> TransportationTypeHandle => get_transportation_type_handle;
            /// The name of a transportation type.
            [142] GetTransportationTypeName(transportation: TransportationTypeHandle) -> String => get_transportation_type_name;
            /// The dimensions of an object class, inherited ones included.
            [143] GetAvailableDimensionsForObjectClass(class: ObjectClassHandle) -> DimensionHandleSet => get_available_dimensions_for_object_class;
            /// The dimensions of an interaction class.
            [144] GetAvailableDimensionsForInteractionClass(class: InteractionClassHandle) -> DimensionHandleSet => get_available_dimensions_for_interaction_class;
            /// The dimension with this name.
            [145] GetDimensionHandle(name: String) -> DimensionHandle => get_dimension_handle;
            /// The name of a dimension.
            [146] GetDimensionName(dimension: DimensionHandle) -> String => get_dimension_name;
            /// The value that all coordinates on a dimension lie below.
            [147] GetDimensionUpperBound(dimension: DimensionHandle) -> u32 => get_dimension_upper_bound;
            /// A group's coordinate on the dimension `HLAserviceGroup`.
            [151] NormalizeServiceGroup(group: ServiceGroup) -> u32 => normalize_service_group;
            /// A class's coordinate on the dimension `HLAobjectClass`.
            [153] NormalizeObjectClassHandle(class: ObjectClassHandle) -> u32 => normalize_object_class_handle;
            /// A class's coordinate on the dimension `HLAinteractionClass`.
            [154] NormalizeInteractionClassHandle(class: InteractionClassHandle) -> u32 => normalize_interaction_class_handle;
        }
    }};
}

/// Hands the table of callbacks to the macro `$reader`. Each row ends in its handler method.
#[macro_export]
macro_rules! with_callbacks {
    ($reader:ident) => { $reader! {
        /// The connection is gone, and with it the membership. Nothing follows.
        [1] ConnectionLost(reason: String) => connection_lost;
        /// The running federations.
        [2] ReportFederationExecutions(report: Vec<FederationExecutionInformation>) => report_federation_executions;
        /// The members of a federation.
        [3] ReportFederationExecutionMembers(federation: String, report: Vec<FederationExecutionMemberInformation>) => report_federation_execution_members;
        /// The federation whose members were asked for is not running.
        [4] ReportFederationExecutionDoesNotExist(federation: String) => report_federation_execution_does_not_exist;
        /// The RTI has resigned this federate. It is still connected.
        [5] FederateResigned(reason: String) => federate_resigned;
        /// The synchronization point that this federate registered is open.
        [6] SynchronizationPointRegistrationSucceeded(label: String) => synchronization_point_registration_succeeded;
        /// The synchronization point that this federate registered was not opened.
        [7] SynchronizationPointRegistrationFailed(label: String, reason: SynchronizationPointFailureReason) => synchronization_point_registration_failed;
        /// A synchronization point waits for this federate to achieve it.
        [8] AnnounceSynchronizationPoint(label: String, tag: Tag) => announce_synchronization_point;
        /// Everybody has achieved a synchronization point; those in `failed` without success.
        [9] FederationSynchronized(label: String, failed: FederateHandleSet) => federation_synchronized;
        /// This federate must save its state, and report how that went.
        [10, 11] InitiateFederateSave(label: String, time: Option<LogicalTime>) => initiate_federate_save;
        /// The save is complete and on disk.
        [12] FederationSaved() => federation_saved;
        /// The save has failed. An older one with the same label is intact.
        [13] FederationNotSaved(reason: SaveFailureReason) => federation_not_saved;
        /// How far each member is with the save.
        [14] FederationSaveStatusResponse(response: Vec<(FederateHandle, SaveStatus)>) => federation_save_status_response;
        /// The save that this federate asked for will be restored.
        [15] RequestFederationRestoreSucceeded(label: String) => request_federation_restore_succeeded;
        /// The save that this federate asked for cannot be restored. Nothing has changed.
        [16] RequestFederationRestoreFailed(label: String, cause: String) => request_federation_restore_failed;
        /// A restore has begun.
        [17] FederationRestoreBegun() => federation_restore_begun;
        /// This federate must restore the state that the federate called `name` saved, and report
        /// how that went. It will have that name and `handle` afterwards.
        [18] InitiateFederateRestore(label: String, name: String, handle: FederateHandle) => initiate_federate_restore;
        /// The federation is as it was at the save.
        [19] FederationRestored() => federation_restored;
        /// The restore has failed, and the RTI is as it was before.
        [20] FederationNotRestored(reason: RestoreFailureReason) => federation_not_restored;
        /// How far each member is with the restore.
        [21] FederationRestoreStatusResponse(response: Vec<FederateRestoreStatus>) => federation_restore_status_response;
        /// Somebody would now discover objects that this federate registers as `class`.
        [22] StartRegistrationForObjectClass(class: ObjectClassHandle) => start_registration_for_object_class;
        /// Nobody actively subscribes to what this federate publishes at `class` any more.
        [23] StopRegistrationForObjectClass(class: ObjectClassHandle) => stop_registration_for_object_class;
        /// Somebody now subscribes to an interaction class that this federate publishes.
        [24] TurnInteractionsOn(class: InteractionClassHandle) => turn_interactions_on;
        /// Nobody actively subscribes to the interaction class any more.
        [25] TurnInteractionsOff(class: InteractionClassHandle) => turn_interactions_off;
        /// This federate holds the name.
        [26] ObjectInstanceNameReservationSucceeded(name: String) => object_instance_name_reservation_succeeded;
        /// The name is reserved already, or a live object has it.
        [27] ObjectInstanceNameReservationFailed(name: String) => object_instance_name_reservation_failed;
        /// This federate holds these names.
        [28] MultipleObjectInstanceNameReservationSucceeded(names: Vec<String>) => multiple_object_instance_name_reservation_succeeded;
        /// These names are reserved already, or live objects have them.
        [29] MultipleObjectInstanceNameReservationFailed(names: Vec<String>) => multiple_object_instance_name_reservation_failed;
        /// An object matches this federate's subscriptions, at `class`. `producer` registered it.
        [30] DiscoverObjectInstance(object: ObjectInstanceHandle, class: ObjectClassHandle, name: String, producer: FederateHandle) => discover_object_instance;
        /// New values of attributes that this federate subscribes to.
        [31, 32] ReflectAttributeValues(object: ObjectInstanceHandle, values: AttributeValues, tag: Tag, delivery: Delivery) => reflect_attribute_values;
        /// An interaction, as the nearest class that this federate subscribes to.
        [33, 34] ReceiveInteraction(class: InteractionClassHandle, values: ParameterValues, tag: Tag, delivery: Delivery) => receive_interaction;
        /// An interaction directed at a known object.
        [35, 36] ReceiveDirectedInteraction(class: InteractionClassHandle, object: ObjectInstanceHandle, values: ParameterValues, tag: Tag, delivery: Delivery) => receive_directed_interaction;
        /// A known object has been deleted.
        [37, 38] RemoveObjectInstance(object: ObjectInstanceHandle, tag: Tag, delivery: Delivery) => remove_object_instance;
        /// Updates of these attributes reach this federate from now on.
        [39] AttributesInScope(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => attributes_in_scope;
        /// Updates of these attributes no longer reach this federate.
        [40] AttributesOutOfScope(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => attributes_out_of_scope;
        /// Another federate asks for the values of these attributes.
        [41] ProvideAttributeValueUpdate(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => provide_attribute_value_update;
        /// Somebody wants updates of these attributes: at the named rate, or at the full one.
        [42, 43] TurnUpdatesOnForObjectInstance(object: ObjectInstanceHandle, attributes: AttributeHandleSet, rate: Option<String>) => turn_updates_on_for_object_instance;
        /// Nobody actively wants updates of these attributes any more.
        [44] TurnUpdatesOffForObjectInstance(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => turn_updates_off_for_object_instance;
        /// These attributes are sent with `transportation` from now on.
        [45] ConfirmAttributeTransportationTypeChange(object: ObjectInstanceHandle, attributes: AttributeHandleSet, transportation: TransportationTypeHandle) => confirm_attribute_transportation_type_change;
        /// How an attribute is sent.
        [46] ReportAttributeTransportationType(object: ObjectInstanceHandle, attribute: AttributeHandle, transportation: TransportationTypeHandle) => report_attribute_transportation_type;
        /// This federate's interactions of `class` are sent with `transportation` from now on.
        [47] ConfirmInteractionTransportationTypeChange(class: InteractionClassHandle, transportation: TransportationTypeHandle) => confirm_interaction_transportation_type_change;
        /// How a federate sends an interaction class.
        [48] ReportInteractionTransportationType(sender: FederateHandle, class: InteractionClassHandle, transportation: TransportationTypeHandle) => report_interaction_transportation_type;
        /// These attributes are on offer. This federate may acquire them, and need not.
        [49] RequestAttributeOwnershipAssumption(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => request_attribute_ownership_assumption;
        /// Attributes that this federate offered have found a taker.
        [50] RequestDivestitureConfirmation(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => request_divestiture_confirmation;
        /// This federate owns these attributes.
        [51] AttributeOwnershipAcquisitionNotification(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => attribute_ownership_acquisition_notification;
        /// This federate does not get the attributes that it asked for.
        [52] AttributeOwnershipUnavailable(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => attribute_ownership_unavailable;
        /// Another federate wants attributes that this one owns.
        [53] RequestAttributeOwnershipRelease(object: ObjectInstanceHandle, attributes: AttributeHandleSet, tag: Tag) => request_attribute_ownership_release;
        /// This federate's request for these attributes has been withdrawn.
        [54] ConfirmAttributeOwnershipAcquisitionCancellation(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => confirm_attribute_ownership_acquisition_cancellation;
        /// `owner` owns these attributes.
        [55] InformAttributeOwnership(object: ObjectInstanceHandle, attributes: AttributeHandleSet, owner: FederateHandle) => inform_attribute_ownership;
        /// Nobody owns these attributes.
        [56] AttributeIsNotOwned(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => attribute_is_not_owned;
        /// The RTI owns these attributes.
        [57] AttributeIsOwnedByRti(object: ObjectInstanceHandle, attributes: AttributeHandleSet) => attribute_is_owned_by_rti;
        /// This federate is time-regulating, and stands at `time`.
        [58] TimeRegulationEnabled(time: LogicalTime) => time_regulation_enabled;
        /// This federate is time-constrained, and stands at `time`.
        [59] TimeConstrainedEnabled(time: LogicalTime) => time_constrained_enabled;
        /// The queue is flushed and this federate stands at `time`. Its next request and its
        /// messages are measured from `optimistic_time`.
        [60] FlushQueueGrant(time: LogicalTime, optimistic_time: LogicalTime) => flush_queue_grant;
        /// This federate stands at `time`.
        [61] TimeAdvanceGrant(time: LogicalTime) => time_advance_grant;
        /// A message that this federate has received was taken back.
        [62] RequestRetraction(message: MessageRetractionHandle) => request_retraction;
        /// The RTI refused a call that had already returned `Ok`. This one is not in the standard.
        [1000] CallRefused(error: Error) => call_refused;
    }};
}
