package dev.weft.durable.reflect;

import static java.lang.invoke.MethodType.methodType;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Composes method handles that move all the fields of a class in one call, unboxed. The JIT compiles each into the code
 * that one would write by hand for that class. The fields and constructors must have been opened.
 *
 * <p>The handles reach a sink or a source through the static methods here, where the JIT can learn its class.
 */
@SuppressWarnings("UnusedMethod") // They are looked up by name.
public final class FieldHandles {
    /** A handle has at most 255 words of parameters, and a long or a double takes two. */
    public static final int MAX_PARAMETERS = 120;

    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final Set<Class<?>> UNBOXED = Set.of(int.class, long.class, float.class, double.class);

    private FieldHandles() {}

    /** Of the type {@code (ItemSink, Object)void}. */
    public static MethodHandle writer(List<Field> fields) {
        List<MethodHandle> steps = fields.stream().map(FieldHandles::writer).toList();
        return inOrder(methodType(void.class, ItemSink.class, Object.class), steps);
    }

    private static MethodHandle writer(Field field) {
        Class<?> carried = carrierOf(field);
        MethodHandle getter = Reflection.build(field.getDeclaringClass(), () -> LOOKUP.unreflectGetter(field));
        return MethodHandles.filterArguments(
                own("add", void.class, ItemSink.class, carried), 1, getter.asType(methodType(carried, Object.class)));
    }

    /** Of the type {@code (Object, ItemSource)void}. A final field that has its value already is left alone. */
    public static MethodHandle assigner(List<Field> fields) {
        List<MethodHandle> steps = fields.stream().map(FieldHandles::assigner).toList();
        return inOrder(methodType(void.class, Object.class, ItemSource.class), steps);
    }

    private static MethodHandle assigner(Field field) {
        MethodHandle setter = Reflection.isFinal(field)
                ? own("setIfChanged", void.class, Field.class, Object.class, Object.class)
                        .bindTo(field)
                : Reflection.build(field.getDeclaringClass(), () -> LOOKUP.unreflectSetter(field));
        return MethodHandles.filterArguments(
                setter.asType(methodType(void.class, Object.class, carrierOf(field))), 1, reader(field));
    }

    /** Of the type {@code (ItemSource)Object}. {@code parameters} has the field for each parameter. */
    public static MethodHandle creator(Constructor<?> constructor, List<Field> parameters) {
        MethodType carried = methodType(
                Object.class,
                parameters.stream().<Class<?>>map(FieldHandles::carrierOf).toList());
        MethodHandle create =
                Reflection.build(constructor.getDeclaringClass(), () -> LOOKUP.unreflectConstructor(constructor));
        MethodHandle[] readers = parameters.stream().map(FieldHandles::reader).toArray(MethodHandle[]::new);
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(create.asType(carried), 0, readers),
                methodType(Object.class, ItemSource.class),
                new int[readers.length]);
    }

    /** Takes the next item of a source as the value of a field. */
    private static MethodHandle reader(Field field) {
        Class<?> type = field.getType();
        if (UNBOXED.contains(type)) {
            return own(type.getName() + "From", type, ItemSource.class);
        }
        MethodHandle checked = own("objectFrom", Object.class, Class.class, Field.class, ItemSource.class);
        return MethodHandles.insertArguments(checked, 0, Reflection.boxed(type), field);
    }

    /** The type as which a field's value passes through a sink or a source. */
    private static Class<?> carrierOf(Field field) {
        return UNBOXED.contains(field.getType()) ? field.getType() : Object.class;
    }

    /** Joins by halves, since the JIT inlines only so deep. */
    private static MethodHandle inOrder(MethodType type, List<MethodHandle> steps) {
        if (steps.size() <= 1) {
            return steps.isEmpty() ? MethodHandles.empty(type) : steps.get(0);
        }
        int half = steps.size() / 2;
        return MethodHandles.foldArguments(
                inOrder(type, steps.subList(half, steps.size())), inOrder(type, steps.subList(0, half)));
    }

    private static MethodHandle own(String name, Class<?> result, Class<?>... parameters) {
        return Reflection.build(
                FieldHandles.class, () -> LOOKUP.findStatic(FieldHandles.class, name, methodType(result, parameters)));
    }

    private static void add(ItemSink sink, @Nullable Object item) {
        sink.add(item);
    }

    private static void add(ItemSink sink, int item) {
        sink.addInt(item);
    }

    private static void add(ItemSink sink, long item) {
        sink.addLong(item);
    }

    private static void add(ItemSink sink, float item) {
        sink.addFloat(item);
    }

    private static void add(ItemSink sink, double item) {
        sink.addDouble(item);
    }

    private static int intFrom(ItemSource source) {
        return source.nextInt();
    }

    private static long longFrom(ItemSource source) {
        return source.nextLong();
    }

    private static float floatFrom(ItemSource source) {
        return source.nextFloat();
    }

    private static double doubleFrom(ItemSource source) {
        return source.nextDouble();
    }

    /** It checks the type itself, so that whatever else a creator throws is known to come from the constructor. */
    private static @Nullable Object objectFrom(Class<?> type, Field field, ItemSource source) {
        Object item = source.next();
        if (item == null ? field.getType().isPrimitive() : !type.isInstance(item)) {
            throw mismatch(field, item);
        }
        return item;
    }

    private static Refusal mismatch(Field field, @Nullable Object item) {
        return new Refusal("the field " + field.getName() + " of "
                + field.getDeclaringClass().getName() + " holds "
                + (item == null ? "null" : "a " + item.getClass().getName()) + ", which is no "
                + field.getType().getTypeName());
    }

    private static void setIfChanged(Field field, Object target, @Nullable Object value) throws IllegalAccessException {
        if (!Scalars.isSame(field.get(target), value)) {
            field.set(target, value);
        }
    }
}
