package dev.weft.durable.store;

import dev.weft.durable.RunEvent;
import dev.weft.durable.RunEvent.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What runs have done, as lines of text. The latest are in the run's own row, so that the statement which changes a run
 * also records why, and a checkpoint costs no second write. When they fill a page they move to {@code weft_history},
 * which keeps a run's last {@link #PAGES} pages.
 */
public final class History {
    /** In bytes. Each checkpoint writes the whole row again, so a page is small. */
    private static final int PAGE = 1_000;

    private static final int PAGES = 100;
    private static final int MAX_DETAIL = 500;
    private static final int FIELDS = 6;

    private record Page(long number, String events) {}

    private final Database database;

    public History(Database database) {
        this.database = database;
    }

    /** Whether a row that holds so many bytes should {@linkplain #turnPages turn a page}. */
    public static boolean isFull(int length) {
        return length >= PAGE;
    }

    /** Whether a row may turn its page along with others. One that is full asks for that itself, with its next checkpoint. */
    static boolean isHalfFull(int length) {
        return length >= PAGE / 2 && !isFull(length);
    }

    /** Moves the events out of the runs' rows, which the caller has locked. */
    static void turnPages(Connection connection, List<String> ids) throws SQLException {
        for (List<String> some : Sql.pages(ids)) {
            String which = " WHERE id IN " + Sql.marks(some);
            Sql.update(
                    connection,
                    "INSERT INTO weft_history SELECT id, history_pages, history FROM weft_run" + which,
                    some);
            String turn = "UPDATE weft_run SET history = '', history_pages = history_pages + 1" + which
                    + " RETURNING id, history_pages";
            List<@Nullable Object[]> overflowing = new ArrayList<>();
            for (Map.Entry<String, Long> run :
                    Sql.query(connection, turn, row -> Map.entry(row.getString(1), row.getLong(2)), some)) {
                if (run.getValue() > PAGES) {
                    overflowing.add(Sql.row(run.getKey(), run.getValue() - PAGES - 1));
                }
            }
            Sql.batch(connection, "DELETE FROM weft_history WHERE run = ? AND page = ?", overflowing);
        }
    }

    /** The events that are kept of a run that was created at the given time, oldest first. */
    public List<RunEvent> of(String id, long created) throws SQLException {
        List<Page> pages = Schema.queryLatest(
                database,
                "SELECT page, events FROM weft_history WHERE run = ?"
                        + " UNION ALL SELECT history_pages, history FROM weft_run WHERE id = ? ORDER BY 1",
                row -> new Page(row.getLong(1), row.getString(2)),
                id,
                id);
        List<RunEvent> events = new ArrayList<>(List.of(event(created, Kind.CREATED, "")));
        if (!pages.isEmpty() && pages.get(0).number > 0) {
            events.add(event(created, Kind.OMITTED, ""));
        }
        long latest = created;
        for (Page page : pages) {
            for (String line : page.events.split("\n", -1)) {
                String[] fields = line.split("\t", -1);
                if (fields.length == FIELDS) {
                    // A worker only estimates the database's clock, and may be a little behind it.
                    latest = Math.max(latest, Long.parseLong(fields[0]));
                    events.add(new RunEvent(
                            Instant.ofEpochMilli(latest),
                            Kind.valueOf(fields[1]),
                            unescape(fields[2]),
                            Integer.parseInt(fields[3]),
                            Duration.ofMillis(Long.parseLong(fields[4])),
                            unescape(fields[5])));
                }
            }
        }
        return events;
    }

    /** An event that belongs to no call. */
    public static RunEvent event(long time, Kind kind, String detail) {
        return new RunEvent(Instant.ofEpochMilli(time), kind, "", 0, Duration.ZERO, shorten(detail));
    }

    /** Cuts a detail to the length that is kept, and never inside a surrogate pair. */
    public static String shorten(String detail) {
        if (detail.length() <= MAX_DETAIL) {
            return detail;
        }
        return detail.substring(0, MAX_DETAIL - (Character.isHighSurrogate(detail.charAt(MAX_DETAIL - 1)) ? 1 : 0));
    }

    public static String encode(List<RunEvent> events) {
        StringBuilder lines = new StringBuilder();
        for (RunEvent event : events) {
            lines.append(event.time().toEpochMilli()).append(afterTime(event));
        }
        return lines.toString();
    }

    /** SQL for the start of a line. */
    static String time(String now) {
        return "CAST(" + now + " AS TEXT)";
    }

    /** The rest of a line that begins with {@link #time}. */
    static String afterTime(Kind kind, String detail) {
        return afterTime(event(0, kind, detail));
    }

    private static String afterTime(RunEvent event) {
        return "\t" + event.kind() + "\t" + escape(event.place()) + "\t" + event.attempt() + "\t"
                + event.duration().toMillis() + "\t" + escape(event.detail()) + "\n";
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n");
    }

    private static String unescape(String text) {
        return text.translateEscapes();
    }
}
