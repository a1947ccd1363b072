package dev.weft.durable.store;

import static java.util.Objects.requireNonNull;

import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Summary;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Large states, which are written as what has changed. Such a run's row has an empty {@code state}. In {@code weft_state}
 * its part 0 is a whole state, and each later part is a deflated {@link Delta} from the state before. Deflating matters
 * when a change renumbers objects that many others share, and so touches a few bytes of each of those.
 *
 * <p>The chain starts afresh when it would have more than {@link #MAX_PARTS} parts, or twice the bytes of the state. So
 * a load reads at most twice the state's size, however long the run has lived.
 */
public final class States {
    /** A state of up to this size goes in the run's row. */
    private static final int INLINE = 16 << 10;

    /** A run's input, or null if release 0.1.0 began it. One that has made no call yet still has its input as its state. */
    static final String INPUT = """
            coalesce(input, (SELECT bytes FROM weft_value WHERE run = id AND kind = 'INPUT'),
              CASE WHEN sequence = 0 AND status <> 'DONE' THEN state END)""";

    private static final int MAX_PARTS = 256;
    private static final int BUFFER = 8 << 10;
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

    /** A state as it is stored: in so many parts, of so many bytes in all before deflating, or with no parts if it is in the row. */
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
                            ELSEWHERE,
                            new Write(false, parts, deflate(delta)),
                            new Chain(next, parts + 1, bytes + delta.length));
        }
    }

    /** A row of {@code weft_state}; or with no number, the state in a run's own row. */
    @SuppressWarnings("ArrayRecordComponent") // It is carried, never compared.
    private record Part(@Nullable Long number, byte[] bytes) {}

    private final Database database;

    public States(Database database) {
        this.database = database;
    }

    /** The state of a claimed run whose row has none. It is empty if the lease has ended, or the parts are damaged. */
    public Chain load(Lease lease) throws SQLException {
        return read(Leases.HOLDS, lease.id(), lease.epoch()).orElse(new Chain(ELSEWHERE, 0, 0));
    }

    /** An unfinished run's state, or a later one. Nothing if the run has since ended with a result, or is gone. */
    public Optional<byte[]> of(Summary run) throws SQLException {
        return run.state().length > 0
                ? Optional.of(run.state())
                : read(" WHERE id = ? AND status <> 'DONE'", run.id()).map(Chain::state);
    }

    /** A run's last checkpoint or its result. */
    public Optional<byte[]> current(String id) throws SQLException {
        return read(" WHERE id = ?", id).map(Chain::state);
    }

    /** The input that a run was started with, if that was kept. */
    public Optional<byte[]> input(String id) throws SQLException {
        String sql = "SELECT " + INPUT + " FROM weft_run WHERE id = ?";
        return Schema.queryLatest(database, sql, row -> Optional.ofNullable(row.getBytes(1)), id).stream()
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** One statement reads the row and its parts, so that a checkpoint cannot come between them. */
    private Optional<Chain> read(String where, Object... values) throws SQLException {
        List<Part> parts = Schema.query(
                database,
                tables -> "SELECT number, coalesce(bytes, state) AS bytes FROM weft_run LEFT JOIN " + tables.states()
                        + " ON run = id" + where,
                row -> new Part(Sql.nullableLong(row, "number"), Sql.bytes(row, "bytes")),
                values);
        if (parts.isEmpty() || parts.get(0).number == null) {
            return parts.stream().findFirst().map(row -> new Chain(row.bytes, 0, 0));
        }
        List<byte[]> bytes = parts.stream()
                .sorted(Comparator.comparingLong(part -> requireNonNull(part.number)))
                .map(part -> requireNonNull(part.number) == 0 ? part.bytes : inflate(part.bytes))
                .toList();
        return Optional.of(new Chain(
                Delta.apply(bytes.get(0), bytes.subList(1, bytes.size())),
                bytes.size(),
                bytes.stream().mapToLong(part -> part.length).sum()));
    }

    private static byte[] deflate(byte[] delta) {
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try {
            deflater.setInput(delta);
            deflater.finish();
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            for (byte[] buffer = new byte[BUFFER]; !deflater.finished(); ) {
                out.write(buffer, 0, deflater.deflate(buffer));
            }
            return out.toByteArray();
        } finally {
            deflater.end();
        }
    }

    /** A part that is damaged gives an empty delta, and so an empty state, which no run can be loaded from. */
    private static byte[] inflate(byte[] part) {
        try (InflaterInputStream in = new InflaterInputStream(new ByteArrayInputStream(part))) {
            return in.readAllBytes();
        } catch (IOException damaged) {
            return new byte[0];
        }
    }
}
