package dev.weft.durable;

import org.jspecify.annotations.Nullable;

/**
 * A frame that an earlier version of a {@link Durable} method stored, as {@link Snapshots.Builder#migrate} hands it to a
 * migration. The migration edits it until it suits the next version. A variable that it leaves alone keeps its value.
 *
 * <pre>{@code
 * Snapshots snapshots = Snapshots.builder()
 *         .migrate("order", 1, frame -> {
 *             if (frame.has("amount")) {
 *                 frame.set("amount", frame.<Long>get("amount") * 100); // It was in dollars, and is now in cents.
 *             }
 *         })
 *         .build();
 * }</pre>
 */
public interface StoredFrame extends Migration.Stored {
    /** The label of the call that the frame is suspended in. */
    String label();

    /** The version of the method that the frame now suits. */
    int version();

    /** Gives a variable a value, which is converted to the variable's type as an assignment would. */
    void set(String local, @Nullable Object value);

    /**
     * Says where the frame goes on, and so accepts a change in the order of calls. With its present label, it goes on with
     * the call that it is in. With another, a run gives that call up and begins the other, under a new key; for a call
     * that was only renamed, use {@link Snapshots.Builder#migrateLabel}. A sleep can follow only a sleep, and ends when
     * that would have.
     */
    void resumeAt(String label);

    /**
     * Says that the frame's call has moved into another durable method, which this one now calls.
     *
     * @param label the label of the call to that method
     * @param method its durable name
     * @param version the version that it had when the code moved; its later migrations run as usual
     * @return the frame of that method, which starts with this one's label and variables
     */
    StoredFrame extract(String label, String method, int version);

    /**
     * Says that the durable method that the frame is calling has become part of this one. The frame takes over that
     * method's label, and its variables as far as their names are free.
     *
     * @return the frame of that method as it was stored, from which to read the other variables
     * @throws IllegalStateException if the frame is not in a call to a durable method
     */
    StoredFrame inline();
}
