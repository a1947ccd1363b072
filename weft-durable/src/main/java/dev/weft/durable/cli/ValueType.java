package dev.weft.durable.cli;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what an operator types into a run's input or a signal's payload. */
public final class ValueType {
    /** It refuses what Jackson would otherwise drop, round or make up, since a run cannot give a value back. */
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                    DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .addModule(times())
            .build();

    /** JSON, as the JDK's strings, numbers, booleans, lists and maps. */
    public static final ValueType JSON = new ValueType("json", MAPPER.constructType(Object.class));

    /** A string, exactly as it is written. */
    public static final ValueType TEXT = new ValueType("text", null);

    public static final List<ValueType> BUILT_IN = List.of(
            JSON,
            TEXT,
            new ValueType("long", MAPPER.constructType(long.class)),
            new ValueType("decimal", MAPPER.constructType(BigDecimal.class)));

    private final String name;

    /** Null for text, which is taken as it is. */
    private final @Nullable JavaType type;

    private ValueType(String name, @Nullable JavaType type) {
        this.name = name;
        this.type = type;
    }

    public static ValueType of(Class<?> type) {
        return new ValueType(type.getTypeName(), MAPPER.constructType(type));
    }

    /** A built-in type, or a Java type such as {@code java.util.List<shop.Orders$Item>}. */
    static ValueType named(String name, ClassLoader loader) {
        for (ValueType type : BUILT_IN) {
            if (type.name.equals(name)) {
                return type;
            }
        }
        try {
            return new ValueType(
                    name, MAPPER.getTypeFactory().withClassLoader(loader).constructFromCanonical(name));
        } catch (IllegalArgumentException | LinkageError e) {
            throw new IllegalArgumentException(
                    "Cannot find the type " + name + ". Give json, text, long or decimal; or a class on --class-path,"
                            + " by its binary name, such as shop.Orders$Order",
                    e);
        }
    }

    public String name() {
        return name;
    }

    /** The program's own classes among the type and its arguments. */
    Stream<Class<?>> ownClasses() {
        return type == null ? Stream.empty() : ownClasses(type);
    }

    private static Stream<Class<?>> ownClasses(JavaType type) {
        if (type.isArrayType()) {
            return ownClasses(type.getContentType());
        }
        ClassLoader loader = type.getRawClass().getClassLoader();
        boolean own = loader != null && loader != ClassLoader.getPlatformClassLoader();
        return Stream.concat(
                own ? Stream.of(type.getRawClass()) : Stream.empty(),
                type.getBindings().getTypeParameters().stream().flatMap(ValueType::ownClasses));
    }

    /** Throws {@link IllegalArgumentException} if the text is no value of this type. */
    public @Nullable Object parse(String text) {
        try {
            return type == null ? text : MAPPER.readValue(text, type);
        } catch (JsonMappingException e) {
            String path = e.getPath().stream()
                    .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                    .collect(Collectors.joining());
            throw new IllegalArgumentException(
                    "Cannot read the value as " + name + (path.isEmpty() ? "" : ", at " + path) + ": " + reason(e), e);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(
                    "Cannot read the value as " + name + ": " + reason(e)
                            + ". A string needs double quotes, or the type text",
                    e);
        }
    }

    /** Jackson's message, without its advice to programmers. */
    private static String reason(JsonProcessingException e) {
        return e.getOriginalMessage()
                .replaceFirst("(?s)(; `Deserializ|: not allowed as per| \\(but could if| \\(set `?Deserializ).*", "");
    }

    private static SimpleModule times() {
        return new SimpleModule()
                .addDeserializer(Instant.class, parsedBy(Instant::parse))
                .addDeserializer(Duration.class, parsedBy(Duration::parse))
                .addDeserializer(Period.class, parsedBy(Period::parse))
                .addDeserializer(LocalDate.class, parsedBy(LocalDate::parse))
                .addDeserializer(LocalTime.class, parsedBy(LocalTime::parse))
                .addDeserializer(LocalDateTime.class, parsedBy(LocalDateTime::parse))
                .addDeserializer(OffsetDateTime.class, parsedBy(OffsetDateTime::parse))
                .addDeserializer(ZonedDateTime.class, parsedBy(ZonedDateTime::parse))
                .addDeserializer(YearMonth.class, parsedBy(YearMonth::parse))
                .addDeserializer(ZoneId.class, parsedBy(ZoneId::of));
    }

    private static <T> JsonDeserializer<T> parsedBy(Function<String, T> parse) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                try {
                    return parse.apply(parser.getText());
                } catch (DateTimeException e) {
                    throw JsonMappingException.from(parser, e.getMessage(), e);
                }
            }
        };
    }
}
