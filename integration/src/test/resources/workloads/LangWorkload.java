import java.lang.reflect.*;
import java.util.*;
import org.apache.commons.lang3.*;
import org.apache.commons.lang3.builder.*;
import org.apache.commons.lang3.math.*;
import org.apache.commons.lang3.time.*;

/** Calls every static method of the main utility classes that takes simple values, with seeded arguments. */
public class LangWorkload {
    static final Random RANDOM = new Random(1);
    static final String[] TEXTS = {null, "", " ", "a", "abc abc", "Ünï çödé 東京", "-12", "0x1F", "1.5e3", "true", "a,b,,c\r\n", "yyyy-MM-dd", "java.util.Map$Entry"};
    static final Object NONE = new Object();

    static class Bean {
        int number = 1;
        long[] values = {2, 3};
        String text = "bean";
    }

    static Object argument(Class<?> type) {
        int small = RANDOM.nextInt(9) - 1;
        if (type == boolean.class || type == Boolean.class) return RANDOM.nextBoolean();
        if (type == byte.class) return (byte) small;
        if (type == short.class) return (short) small;
        if (type == char.class) return "abc ,é".charAt(RANDOM.nextInt(6));
        if (type == int.class || type == Integer.class) return small;
        if (type == long.class) return small * 100_000_007L;
        if (type == float.class) return small / 4f;
        if (type == double.class) return small / 3.0;
        if (type.isAssignableFrom(String.class)) return TEXTS[RANDOM.nextInt(TEXTS.length)];
        if (!type.isArray() || argument(type.getComponentType()) == NONE) return NONE;
        Object array = Array.newInstance(type.getComponentType(), RANDOM.nextInt(5));
        for (int n = 0; n < Array.getLength(array); n++) Array.set(array, n, argument(type.getComponentType()));
        return array;
    }

    static String text(Object... values) {
        return Arrays.deepToString(values).replaceAll("@\\p{XDigit}+", "");
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> owner : List.of(StringUtils.class, ArrayUtils.class, NumberUtils.class, BooleanUtils.class, CharUtils.class,
                CharSetUtils.class, ClassUtils.class, Conversion.class, RegExUtils.class, Validate.class, Fraction.class,
                DurationFormatUtils.class, LocaleUtils.class, IEEE754rUtils.class)) {
            Method[] methods = owner.getMethods();
            Arrays.sort(methods, Comparator.comparing(Method::toString));
            for (Method method : methods) {
                if (!Modifier.isStatic(method.getModifiers()) || method.isSynthetic() || method.getName().matches("shuffle|comparator|available.*")) continue;
                for (int round = 0; round < 8; round++) {
                    Object[] arguments = Arrays.stream(method.getParameterTypes()).map(LangWorkload::argument).toArray();
                    if (Arrays.asList(arguments).contains(NONE)) break;
                    Object outcome;
                    try {
                        outcome = method.invoke(null, arguments);
                    } catch (InvocationTargetException e) {
                        if (e.getCause() instanceof LinkageError) throw e;
                        // The JVM words these messages itself, from the bytecode, and drops them in hot code.
                        boolean fromJvm = e.getCause() instanceof NullPointerException || e.getCause() instanceof ArrayIndexOutOfBoundsException;
                        outcome = fromJvm ? e.getCause().getClass() : e.getCause();
                    }
                    System.out.println(method.getName() + text(arguments, outcome));
                }
            }
        }
        System.out.println(ToStringBuilder.reflectionToString(new Bean(), ToStringStyle.JSON_STYLE));
        System.out.println(text(EqualsBuilder.reflectionEquals(new Bean(), new Bean()), HashCodeBuilder.reflectionHashCode(new Bean())));
        var format = FastDateFormat.getInstance("EEEE d MMMM yyyy HH:mm:ss.SSS Z", TimeZone.getTimeZone("Asia/Tokyo"), Locale.FRANCE);
        System.out.println(format.format(1234567890123L) + format.parse(format.format(1234567890123L)).getTime());
        System.out.println(SerializationUtils.clone(Range.of(1, 9)).intersectionWith(Range.of(5, 20)));
    }
}
