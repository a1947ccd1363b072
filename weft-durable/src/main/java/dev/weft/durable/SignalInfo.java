package dev.weft.durable;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A signal that a run was sent and has not taken, as {@link Engine#signals} lists it.
 *
 * @param name the name that it was sent under
 * @param sent when it was stored, by the database's clock
 * @param payload what it carries, as {@link Snapshots#describe} shows it
 * @param setAsideBy the name of the type that the run was waiting for when it set this signal aside, or null if it has not
 */
public record SignalInfo(
        String name, Instant sent, String payload, @Nullable String setAsideBy) {}
