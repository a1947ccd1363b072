package dev.weft.durable.format;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A type of the JDK that people know by its text, and that is stored as numbers, because parsing takes many times as
 * long. Format 1 stored the text.
 */
@SuppressWarnings({"JavaLocalTimeGetNano", "JavaLocalDateTimeGetNano"}) // The seconds are taken by other methods.
public final class NumericType<T> {
    public static final List<NumericType<?>> ALL = List.of(
            new NumericType<>(
                    Instant.class,
                    2,
                    (instant, out) -> moment(instant.getEpochSecond(), instant.getNano(), out),
                    NumericType::instant,
                    Instant::parse),
            new NumericType<>(
                    LocalDate.class,
                    3,
                    (date, out) -> {
                        out.addInt(date.getYear());
                        out.addInt(date.getMonthValue());
                        out.addInt(date.getDayOfMonth());
                    },
                    in -> LocalDate.of(in.nextInt(), in.nextInt(), in.nextInt()),
                    LocalDate::parse),
            new NumericType<>(
                    LocalTime.class,
                    2,
                    (time, out) -> moment(time.toSecondOfDay(), time.getNano(), out),
                    in -> LocalTime.ofSecondOfDay(in.nextLong()).withNano(in.nextInt()),
                    LocalTime::parse),
            new NumericType<>(
                    LocalDateTime.class,
                    2,
                    (time, out) -> moment(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), out),
                    in -> LocalDateTime.ofEpochSecond(in.nextLong(), in.nextInt(), ZoneOffset.UTC),
                    LocalDateTime::parse),
            new NumericType<>(
                    OffsetDateTime.class,
                    3,
                    (time, out) -> {
                        moment(time.toEpochSecond(), time.getNano(), out);
                        out.addInt(time.getOffset().getTotalSeconds());
                    },
                    in -> OffsetDateTime.ofInstant(instant(in), ZoneOffset.ofTotalSeconds(in.nextInt())),
                    OffsetDateTime::parse),
            new NumericType<>(
                    ZonedDateTime.class,
                    3,
                    (time, out) -> {
                        moment(time.toEpochSecond(), time.getNano(), out);
                        out.add(time.getZone().getId());
                    },
                    in -> ZonedDateTime.ofInstant(instant(in), ZoneId.of(in.next() instanceof String zone ? zone : "")),
                    ZonedDateTime::parse),
            new NumericType<>(
                    UUID.class,
                    2,
                    (id, out) -> {
                        out.addLong(id.getMostSignificantBits());
                        out.addLong(id.getLeastSignificantBits());
                    },
                    in -> new UUID(in.nextLong(), in.nextLong()),
                    UUID::fromString));

    public final Class<T> type;
    private final Shape shape;
    private final int items;
    private final BiConsumer<T, ItemSink> toNumbers;
    private final Function<ItemSource, T> fromNumbers;
    private final Function<String, T> fromText;

    private NumericType(
            Class<T> type,
            int items,
            BiConsumer<T, ItemSink> toNumbers,
            Function<ItemSource, T> fromNumbers,
            Function<String, T> fromText) {
        this.type = type;
        this.shape = new Shape(type.getSimpleName(), List.of());
        this.items = items;
        this.toNumbers = toNumbers;
        this.fromNumbers = fromNumbers;
        this.fromText = fromText;
    }

    private static void moment(long seconds, int nanos, ItemSink out) {
        out.addLong(seconds);
        out.addInt(nanos);
    }

    private static Instant instant(ItemSource in) {
        return Instant.ofEpochSecond(in.nextLong(), in.nextInt());
    }

    public void write(Object value, ItemSink out) {
        out.begin(shape, items);
        toNumbers.accept(type.cast(value), out);
    }

    public T create(ItemSource in) {
        return in.size() == items
                ? fromNumbers.apply(in)
                : fromText.apply(in.node().item(0, String.class));
    }

    /** A node of one of these types with its text in place of its numbers. Any other node is returned as it is. */
    static Node asText(Node node) {
        try {
            return ALL.stream()
                    .filter(each -> each.shape.type().equals(node.type()))
                    .map(each -> Node.of(
                            node.type(), each.create(ItemSource.of(node)).toString()))
                    .findFirst()
                    .orElse(node);
        } catch (Refusal | DateTimeException | IllegalArgumentException | ArithmeticException noSuchValue) {
            return node;
        }
    }
}
