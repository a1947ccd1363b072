package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Summary;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Large states, which are written as what has changed. Such a run's row has an empty {@code state}. In {@code weft_state}
 * its part 0 is a whole state, and each later part is a {@link Delta} from the state before.
 *
 * <p>The chain starts afresh when it would have more than {@link #MAX_PARTS} parts, or twice the bytes of the state. So
 * a load reads at most twice the state's size, however long the run has lived.
 */
public final class States {
    /** A state of up to this size goes in the run's row. */
    private static final int INLINE = 16 << 10;

    private static final int MAX_PARTS = 256;
    private static final byte[] ELSEWHERE = {};

    /**
     * A checkpoint's change to {@code weft_state}.
     *
     * @param clears whether to delete the run's parts first
     * @param bytes the part to add, if there is one
     */
    @SuppressWarnings("ArrayRecordComponent") // It is compared only with NONE.
    public record Write(boolean clears, int number, byte @Nullable [] bytes) {
        public static final Write NONE = new Write(false, 0, null);
    }

    /**
     * How to store a state.
     *
     * @param inline what goes in the run's row
     * @param after what is stored once this is committed
     */
    @SuppressWarnings("ArrayRecordComponent") // It is carried, never compared.
    public record Plan(byte[] inline, Write write, Chain after) {}

    /** A state as it is stored: in so many parts of so many bytes in all, or with no parts if it is in the row. */
    @SuppressWarnings("ArrayRecordComponent") // It is carried, never compared.
    public record Chain(byte[] state, int parts, long bytes) {
        /** Plans to put a state in the row, whatever its size. That suits a result, which is written only once. */
        public Plan inRow(byte[] next) {
            return new Plan(next, parts == 0 ? Write.NONE : new Write(true, 0, null), new Chain(next, 0, 0));
        }

        public Plan plan(byte[] next) {
            if (next.length <= INLINE) {
                return inRow(next);
            }
            long room = Math.min(next.length / 2, 2L * next.length - bytes);
            byte[] delta = parts == 0 || parts == MAX_PARTS ? null : Delta.between(state, next, room);
            return delta == null
                    ? new Plan(ELSEWHERE, new Write(parts > 0, 0, next), new Chain(next, 1, next.length))
                    : new Plan(
                            ELSEWHERE, new Write(false, parts, delta), new Chain(next, parts + 1, bytes + delta.length));
        }
    }

    private final Database database;

    public States(Database database) {
        this.database = database;
    }

    /** The state of a claimed run whose row has none. It is empty if the lease has ended, or the parts are damaged. */
    public Chain load(Lease lease) throws SQLException {
        return load(
                "run = ? AND EXISTS (SELECT 1 FROM weft_run" + Leases.HOLDS + ")", lease.id(), lease.id(), lease.epoch());
    }

    /** A run's state, or a later one. Nothing if the run has moved its state into its row since that was read. */
    public Optional<byte[]> of(Summary run) throws SQLException {
        if (run.state().length > 0) {
            return Optional.of(run.state());
        }
        Chain chain = load("run = ?", run.id());
        return chain.parts == 0 ? Optional.empty() : Optional.of(chain.state);
    }

    private Chain load(String condition, Object... values) throws SQLException {
        String sql = "SELECT bytes FROM weft_state WHERE " + condition + " ORDER BY number";
        List<byte[]> parts = Schema.queryLatest(database, sql, row -> Sql.bytes(row, "bytes"), values);
        long bytes = parts.stream().mapToLong(part -> part.length).sum();
        return new Chain(
                parts.isEmpty() ? ELSEWHERE : Delta.apply(parts.get(0), parts.subList(1, parts.size())),
                parts.size(),
                bytes);
    }
}
