package dev.weft.durable.format;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.AbstractList;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An array of primitives as one byte string: its elements in their own width, little-endian, and a byte for a boolean. */
public final class PackedArrays {
    private static final Map<Class<?>, Integer> WIDTHS = Map.of(
            boolean.class, 1,
            byte.class, Byte.BYTES,
            short.class, Short.BYTES,
            char.class, Character.BYTES,
            int.class, Integer.BYTES,
            long.class, Long.BYTES,
            float.class, Float.BYTES,
            double.class, Double.BYTES);

    private PackedArrays() {}

    /** The size of an array's byte string. */
    public static long sizeOf(Object array) {
        return (long) Array.getLength(array) * widthOf(array.getClass().getComponentType());
    }

    private static int widthOf(Class<?> component) {
        return Objects.requireNonNull(WIDTHS.get(component));
    }

    public static Raw pack(Object array) {
        if (array instanceof byte[] bytes) {
            return new Raw(bytes);
        }
        ByteBuffer to = ByteBuffer.allocate(Math.toIntExact(sizeOf(array))).order(ByteOrder.LITTLE_ENDIAN);
        if (array instanceof int[] ints) {
            to.asIntBuffer().put(ints);
        } else if (array instanceof long[] longs) {
            to.asLongBuffer().put(longs);
        } else if (array instanceof double[] doubles) {
            to.asDoubleBuffer().put(doubles);
        } else if (array instanceof float[] floats) {
            to.asFloatBuffer().put(floats);
        } else if (array instanceof char[] chars) {
            to.asCharBuffer().put(chars);
        } else if (array instanceof short[] shorts) {
            to.asShortBuffer().put(shorts);
        } else {
            for (boolean flag : (boolean[]) array) {
                to.put((byte) (flag ? 1 : 0));
            }
        }
        return new Raw(to.array());
    }

    /** For an array of bytes, this returns the byte string's own. */
    public static Object unpack(Class<?> component, Raw packed) {
        if (component == byte.class) {
            return packed.bytes();
        }
        ByteBuffer from = ByteBuffer.wrap(packed.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        int width = widthOf(component);
        Input.require(from.remaining() % width == 0, "an array ends within an element");
        Object array = Array.newInstance(component, from.remaining() / width);
        if (array instanceof int[] ints) {
            from.asIntBuffer().get(ints);
        } else if (array instanceof long[] longs) {
            from.asLongBuffer().get(longs);
        } else if (array instanceof double[] doubles) {
            from.asDoubleBuffer().get(doubles);
        } else if (array instanceof float[] floats) {
            from.asFloatBuffer().get(floats);
        } else if (array instanceof char[] chars) {
            from.asCharBuffer().get(chars);
        } else if (array instanceof short[] shorts) {
            from.asShortBuffer().get(shorts);
        } else if (array instanceof boolean[] flags) {
            for (int i = 0; i < flags.length; i++) {
                flags[i] = from.get() != 0;
            }
        }
        return array;
    }

    /** The node of a packed array, with its elements in place of its bytes. A {@code byte[]} and any other node stay as they are. */
    static Node asElements(Node node) {
        for (Class<?> component : WIDTHS.keySet()) {
            if (component != byte.class
                    && node.items().size() == 1
                    && node.items().get(0) instanceof Raw packed
                    && node.type().equals("array " + component.getName() + "[]")) {
                Object array = unpack(component, packed);
                return node.with(new AbstractList<@Nullable Object>() {
                    @Override
                    public Object get(int index) {
                        return Array.get(array, index);
                    }

                    @Override
                    public int size() {
                        return Array.getLength(array);
                    }
                });
            }
        }
        return node;
    }
}
