package dev.weft.internal.reflect;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;

/**
 * Lists the methods of a class, even if some of them name an optional dependency that is absent.
 *
 * <p>Reflection loads the types in every method's signature, and fails if one is missing. For such a class, the methods
 * come from a copy in a throwaway class loader, which puts an empty class in the place of each missing one. The copy is
 * never initialised, so none of its code runs.
 */
public final class DeclaredMethods {
    private DeclaredMethods() {}

    /**
     * The methods that a class declares. They may be those of a copy, so use only their names, modifiers, annotations and
     * the names of their types.
     *
     * @throws NoClassDefFoundError if the JVM could not link the class itself
     */
    public static Method[] of(Class<?> type) {
        try {
            return type.getDeclaredMethods();
        } catch (NoClassDefFoundError absent) {
            try {
                return new CopyLoader(type.getClassLoader())
                        .loadClass(type.getName())
                        .getDeclaredMethods();
            } catch (ClassNotFoundException | LinkageError unusable) {
                absent.addSuppressed(unusable);
                throw absent;
            }
        }
    }

    private static final class CopyLoader extends ClassLoader {
        CopyLoader(ClassLoader original) {
            super(original);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            try {
                return loaded != null ? loaded : copy(name);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        /** Every class that the copy meets is copied too, so that the verifier finds the same relations among them. */
        private Class<?> copy(String name) throws IOException {
            Class<?> original;
            try {
                original = Class.forName(name, false, getParent());
            } catch (ClassNotFoundException | NoClassDefFoundError absent) {
                return define(name, emptyClass(name));
            }
            ClassLoader loader = original.getClassLoader();
            // Annotations and their enums are shared, so that the caller can ask for them by their own classes.
            if (loader == null
                    || loader == getPlatformClassLoader()
                    || original.getNestHost().isAnnotation()) {
                return original;
            }
            try (InputStream in = original.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
                if (in == null) {
                    throw new IOException("There is no class file");
                }
                return define(name, in.readAllBytes());
            }
        }

        private Class<?> define(String name, byte[] classFile) {
            return defineClass(name, classFile, 0, classFile.length);
        }

        private static byte[] emptyClass(String name) throws IOException {
            var bytes = new ByteArrayOutputStream();
            var out = new DataOutputStream(bytes);
            out.writeInt(0xCAFEBABE);
            out.writeInt(52); // Java 8
            // Four constants follow: a name and a class for this class, and again for its superclass.
            out.writeShort(5);
            int index = 1;
            for (String each : List.of(name.replace('.', '/'), "java/lang/Object")) {
                out.writeByte(1); // CONSTANT_Utf8
                out.writeUTF(each);
                out.writeByte(7); // CONSTANT_Class
                out.writeShort(index);
                index += 2;
            }
            out.writeShort(Modifier.PUBLIC);
            out.writeShort(2); // this class
            out.writeShort(4); // its superclass
            out.writeLong(0); // It has no interfaces, fields, methods or attributes.
            return bytes.toByteArray();
        }
    }
}
