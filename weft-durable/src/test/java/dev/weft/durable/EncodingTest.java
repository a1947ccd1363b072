package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Generator;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The encodings of fields, numbers and references. */
class EncodingTest {
    record Mixed(int a, int b, long c, float d, double e, boolean f, char g, short h, byte i, String j, String k) {}

    @SuppressWarnings("UnusedVariable") // The fields are compared by reflection.
    static final class Mutable {
        private final List<String> log = new ArrayList<>();
        private int a;
        private long b;
        private char c;
        private Mixed d;
    }

    record Message(String text) {}

    private final Snapshots snapshots =
            Snapshots.builder().allow(Mutable.class, Message.class).build();

    @SuppressWarnings("unchecked")
    private <T> T copy(T value) {
        return (T) snapshots
                .<Generator<Object>>load(ValuesTest.save(snapshots, value))
                .next();
    }

    @Test
    void fieldsOfEveryTypeKeepTheirValues() {
        Mutable original = new Mutable();
        original.log.add("entry");
        original.a = -1;
        original.b = Long.MAX_VALUE;
        original.c = 'c';
        original.d = new Mixed(1, 2, 3, 4.5f, -0d, true, 'g', (short) -300, (byte) -7, "j", null);
        assertThat(copy(original)).usingRecursiveComparison().isEqualTo(original);
    }

    @Test
    void numbersAndTextsKeepTheirValuesAtEachChangeOfWidth() {
        List<Object> values = new ArrayList<>();
        for (long edge : new long[] {24, 1 << 8, 1 << 16, 1L << 31, 1L << 32}) {
            for (long number = edge - 1; number <= edge + 1; number++) {
                values.addAll(List.of(number, -number, (int) number, (int) -number));
            }
        }
        for (int length : new int[] {23, 24, 64, 65, 255, 256, 65_536}) {
            values.addAll(List.of("?".repeat(length), "é".repeat(length), "\ud83d".repeat(length)));
        }
        assertThat(copy(values)).isEqualTo(values);
    }

    @Test
    void timesKeepTheirValuesAtTheEndsOfTheirRanges() {
        ZonedDateTime repeated = ZonedDateTime.of(2026, 10, 25, 2, 30, 0, 1, ZoneId.of("Europe/Paris"));
        List<Object> times = List.of(
                LocalDate.MIN,
                LocalTime.MAX,
                LocalDateTime.MIN,
                LocalDateTime.MAX,
                OffsetDateTime.MIN,
                OffsetDateTime.MAX,
                OffsetDateTime.MAX.toZonedDateTime(),
                repeated,
                repeated.withLaterOffsetAtOverlap());
        assertThat(copy(times)).isEqualTo(times);
    }

    @Test
    void packedArraysKeepTheirElements() {
        Object[] arrays = {
            new boolean[] {true, false},
            new short[] {-2, 3},
            new char[] {'\uffff', 'a'},
            new long[] {Long.MIN_VALUE, 1},
            new float[] {-0f, 2},
            new double[] {Double.NaN, 3},
            new int[0]
        };
        assertThat(copy(arrays)).isEqualTo(arrays);
    }

    @Test
    void aDescriptionShowsWhatIsStoredAsNumbersOrPacked() {
        List<Object> values = List.of(LocalDate.of(2026, 1, 2), new UUID(0, 1), new int[] {7, -8});
        assertThat(snapshots.describe(ValuesTest.save(snapshots, values)))
                .contains(
                        "LocalDate(\"2026-01-02\")", "UUID(\"00000000-0000-0000-0000-000000000001\")", "int[](7, -8)");
    }

    /** Each text is an object, whose number a longer list raises. A checkpoint writes the bytes that have changed. */
    @Test
    void addingToAListLeavesTheBytesOfItsElementsAsTheyWere() {
        List<Message> messages = new ArrayList<>();
        while (messages.size() < 100) {
            messages.add(new Message(messages.size() + "x".repeat(70)));
        }
        byte[] before = ValuesTest.save(snapshots, messages);
        messages.add(new Message("y".repeat(70)));
        String after = new String(ValuesTest.save(snapshots, messages), StandardCharsets.ISO_8859_1);
        String old = new String(before, StandardCharsets.ISO_8859_1);
        int texts = old.indexOf("0" + "x".repeat(70));
        assertThat(after).contains(old.substring(texts - 290, texts - 4));
    }

    @Test
    void aServiceThatIsAddedLateIsStoredByName() {
        Mutable service = new Mutable();
        assertThat(copy(service)).isNotSameAs(service);
        snapshots.addServices(Map.of("late", service));
        assertThat(copy(List.of(new Mutable(), service)).get(1)).isSameAs(service);
    }
}
