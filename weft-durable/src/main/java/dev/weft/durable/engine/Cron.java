package dev.weft.durable.engine;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The ticks of a cron expression in a time zone. The library is asked only about local times, and this class applies the
 * zone's changes of clock, as the cron of Unix does. An expression that names its hours ticks once for a time that is
 * repeated, and at the change for a time that is skipped. One whose hours begin with {@code *} follows the clock.
 */
public final class Cron {
    private static final int WITHOUT_SECONDS = 5;
    private static final CronParser UNIX = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final CronParser WITH_SECONDS =
            new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.SPRING53));

    private final String expression;
    private final List<ExecutionTime> alternatives = new ArrayList<>();
    private final ZoneRules rules;
    private final boolean namesHours;

    /** Throws {@link IllegalArgumentException} if the expression is malformed. */
    public Cron(String expression, ZoneId zone) {
        this.expression = expression;
        this.rules = zone.getRules();
        String[] fields = expression.strip().split("\\s+", -1);
        if (fields.length != WITHOUT_SECONDS && fields.length != WITHOUT_SECONDS + 1) {
            throw new IllegalArgumentException(
                    "The cron expression \"" + expression + "\" must have five fields (minute,"
                            + " hour, day, month and day of the week), or six with seconds first");
        }
        this.namesHours = !fields[fields.length - 4].startsWith("*");
        try {
            for (String plain : withoutLists(fields)) {
                alternatives.add(
                        ExecutionTime.forCron((fields.length == WITHOUT_SECONDS ? UNIX : WITH_SECONDS).parse(plain)));
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            throw new IllegalArgumentException(
                    "The cron expression \"" + expression + "\" is malformed: " + malformed.getMessage(), malformed);
        }
    }

    /**
     * One expression for each choice from the fields' lists. Lists are the library's only use of SLF4J, which Weft leaves
     * out: on the class path with no provider, it would make the SQLite driver print warnings in every program.
     */
    private static List<String> withoutLists(String[] fields) {
        List<String> expressions = List.of("");
        for (String field : fields) {
            List<String> items = Stream.of(field.split(",", -1)).distinct().toList();
            if (items.contains("")) {
                throw new IllegalArgumentException("a list has an empty item");
            }
            expressions = expressions.stream()
                    .flatMap(start -> items.stream().map(item -> (start + " " + item).strip()))
                    .toList();
        }
        return expressions;
    }

    /**
     * The first tick after an instant.
     *
     * @throws IllegalArgumentException if there is none, as for the 30th of February
     */
    public Instant after(Instant instant) {
        for (Instant from = instant.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1); ; ) {
            ZoneOffset offset = rules.getOffset(from);
            LocalDateTime local = atOrAfter(LocalDateTime.ofInstant(from, offset));
            Instant tick = local.toInstant(offset);
            ZoneOffsetTransition change = rules.nextTransition(from.minusSeconds(1));
            if (change != null && change.getInstant().equals(from)) {
                if (namesHours
                        && change.isGap()
                        && atOrAfter(change.getDateTimeBefore()).isBefore(change.getDateTimeAfter())) {
                    return from;
                }
                change = rules.nextTransition(from);
            }
            if (change != null && !tick.isBefore(change.getInstant())) {
                from = change.getInstant();
            } else if (namesHours && !rules.getValidOffsets(local).get(0).equals(offset)) {
                from = tick.plusSeconds(1); // The clock shows this time for the second time.
            } else {
                return tick;
            }
        }
    }

    private LocalDateTime atOrAfter(LocalDateTime local) {
        ZonedDateTime before = local.minusSeconds(1).atZone(ZoneOffset.UTC);
        return alternatives.stream()
                .flatMap(alternative -> alternative.nextExecution(before).stream())
                .map(ZonedDateTime::toLocalDateTime)
                .min(Comparator.naturalOrder())
                .orElseThrow(
                        () -> new IllegalArgumentException("The cron expression \"" + expression + "\" never ticks"));
    }

    /** The last tick that is not after {@code now}, given one that is not. It halves the gap, so a long outage costs little. */
    Instant latest(Instant known, Instant now) {
        Instant latest = known;
        for (Instant limit = now; !after(latest).isAfter(now); ) {
            Instant middle = latest.plus(Duration.between(latest, limit).dividedBy(2));
            Instant tick = after(middle);
            if (tick.isAfter(now)) {
                limit = middle;
            } else {
                latest = tick;
            }
        }
        return latest;
    }
}
