package dev.weft.durable.forms;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.NumericType;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.forms.Form.Keys;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.MonthDay;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.AbstractMap;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JDK's value types. Their names and items are part of the format, and never change. */
@SuppressWarnings("JavaUtilDate")
public final class JdkValues {
    private static final Set<Class<?>> MUTABLE =
            Set.of(Date.class, BitSet.class, AtomicBoolean.class, AtomicInteger.class, AtomicLong.class);

    private final FormTable table;

    private JdkValues(FormTable table) {
        this.table = table;
    }

    public static void addTo(FormTable table) {
        JdkValues values = new JdkValues(table);
        values.addTimes();
        values.addTexts();
        values.addNumbers();
        values.addHolders();
    }

    private void addTimes() {
        NumericType.ALL.forEach(this::numeric);
        exactText(Period.class, Period::toString, Period::parse);
        exactText(OffsetTime.class, OffsetTime::toString, OffsetTime::parse);
        exactText(MonthDay.class, MonthDay::toString, MonthDay::parse);
        text(
                ZoneId.class,
                ZoneId::getId,
                ZoneId::of,
                ZoneOffset.class,
                ZoneId.of("UTC").getClass());
        one(Year.class, Integer.class, Year::getValue, Year::of);
        one(Date.class, Long.class, Date::getTime, Date::new);
        add(
                Duration.class,
                duration -> Node.of("Duration", duration.getSeconds(), duration.getNano()),
                parts -> Duration.ofSeconds(parts.item(0, Long.class), parts.item(1, Integer.class)));
        add(
                YearMonth.class,
                month -> Node.of("YearMonth", month.getYear(), month.getMonthValue()),
                parts -> YearMonth.of(parts.item(0, Integer.class), parts.item(1, Integer.class)));
    }

    private void addTexts() {
        text(URI.class, URI::toString, URI::create);
        text(Locale.class, Locale::toLanguageTag, Locale::forLanguageTag);
        text(Currency.class, Currency::getCurrencyCode, Currency::getInstance);
        text(File.class, File::getPath, File::new);
        text(Path.class, Path::toString, Path::of, Path.of("").getClass());
        Form builder = Form.<StringBuilder>parsed("StringBuilder", StringBuilder::toString, StringBuilder::new);
        table.add("StringBuilder", builder, StringBuilder.class);
        table.addImmutable(StringForm.SHAPE.type(), StringForm.INSTANCE, String.class);
    }

    private void addNumbers() {
        add(BigInteger.class, number -> Node.of("BigInteger", digits(number)), JdkValues::integer);
        add(
                BigDecimal.class,
                number -> Node.of("BigDecimal", digits(number.unscaledValue()), number.scale()),
                parts -> parts.item(0, Object.class) instanceof Long digits
                        ? BigDecimal.valueOf(digits, parts.item(1, Integer.class))
                        : new BigDecimal(integer(parts), parts.item(1, Integer.class)));
        one(BitSet.class, Raw.class, bits -> new Raw(bits.toByteArray()), raw -> BitSet.valueOf(raw.bytes()));
    }

    /** Parsing decimal text takes quadratic time, so only what fits a long is left readable. */
    private static Object digits(BigInteger number) {
        return number.bitLength() < Long.SIZE ? number.longValue() : new Raw(number.toByteArray());
    }

    private static BigInteger integer(Node parts) {
        return parts.item(0, Object.class) instanceof Raw raw
                ? new BigInteger(raw.bytes())
                : BigInteger.valueOf(parts.item(0, Long.class));
    }

    @SuppressWarnings("unchecked")
    private void addHolders() {
        one(AtomicBoolean.class, Boolean.class, AtomicBoolean::get, AtomicBoolean::new);
        one(AtomicInteger.class, Integer.class, AtomicInteger::get, AtomicInteger::new);
        one(AtomicLong.class, Long.class, AtomicLong::get, AtomicLong::new);
        Form reference = Form.<AtomicReference<@Nullable Object>>filled(
                Keys.NONE,
                holder -> Node.of("AtomicReference", holder.get()),
                parts -> new AtomicReference<>(),
                (holder, parts) -> holder.set(parts.items().get(0)));
        table.add("AtomicReference", reference, AtomicReference.class);
        Form entry = Form.<Map.Entry<?, ?>>built(
                Keys.NONE,
                pair -> Node.of("SimpleEntry", pair.getKey(), pair.getValue()),
                parts -> new AbstractMap.SimpleEntry<@Nullable Object, @Nullable Object>(
                        parts.items().get(0), parts.items().get(1)));
        table.add("SimpleEntry", entry, AbstractMap.SimpleEntry.class);
        optional(Optional.class, Object.class, o -> o.orElse(null), Optional::of, Optional.empty());
        optional(
                OptionalInt.class,
                Integer.class,
                o -> o.isEmpty() ? null : o.getAsInt(),
                OptionalInt::of,
                OptionalInt.empty());
        optional(
                OptionalLong.class,
                Long.class,
                o -> o.isEmpty() ? null : o.getAsLong(),
                OptionalLong::of,
                OptionalLong.empty());
        optional(
                OptionalDouble.class,
                Double.class,
                o -> o.isEmpty() ? null : o.getAsDouble(),
                OptionalDouble::of,
                OptionalDouble.empty());
    }

    private <T, S> void optional(
            Class<T> type, Class<S> item, Function<T, @Nullable Object> get, Function<S, T> of, T empty) {
        add(
                type,
                value -> Node.of(type.getSimpleName(), get.apply(value)),
                parts -> parts.items().get(0) == null ? empty : of.apply(parts.item(0, item)));
    }

    private <T> void text(Class<T> type, Function<T, String> print, Function<String, T> parse, Class<?>... classes) {
        Function<T, String> checked = value -> {
            String text = print.apply(value);
            if (!parse.apply(text).equals(value)) {
                throw new Refusal("this " + type.getName() + " would not come back the same from its text, " + text);
            }
            return text;
        };
        exactText(type, checked, parse, classes);
    }

    /** For a type whose every value comes back from its text, so that a save need not try. */
    private <T> void exactText(
            Class<T> type, Function<T, String> print, Function<String, T> parse, Class<?>... classes) {
        Form form = Form.parsed(type.getSimpleName(), print, parse);
        table.addImmutable(type.getSimpleName(), form, type);
        table.addImmutable(type.getSimpleName(), form, classes);
    }

    private void numeric(NumericType<?> numeric) {
        Form form = new Form() {
            @Override
            public void write(Object value, ItemSink out) {
                numeric.write(value, out);
            }

            @Override
            public Object create(ItemSource items) {
                return numeric.create(items);
            }
        };
        table.addImmutable(numeric.type.getSimpleName(), form, numeric.type);
    }

    private <T, S> void one(Class<T> type, Class<S> item, Function<T, S> get, Function<S, T> create) {
        add(type, value -> Node.of(type.getSimpleName(), get.apply(value)), parts -> create.apply(parts.item(0, item)));
    }

    private <T> void add(Class<T> type, Function<T, Node> split, Function<Node, T> create) {
        Form form = Form.built(Keys.NONE, split, create);
        if (MUTABLE.contains(type)) {
            table.add(type.getSimpleName(), form, type);
        } else {
            table.addImmutable(type.getSimpleName(), form, type);
        }
    }
}
