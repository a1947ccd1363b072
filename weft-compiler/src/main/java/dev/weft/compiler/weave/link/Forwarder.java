package dev.weft.compiler.weave.link;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes out a method reference as the lambda that it stands for, conversions included, so that it can be woven. */
public final class Forwarder {
    private static final Map<Type, Type> BOXES = Map.of(
            Type.BOOLEAN_TYPE, Type.getType(Boolean.class),
            Type.CHAR_TYPE, Type.getType(Character.class),
            Type.BYTE_TYPE, Type.getType(Byte.class),
            Type.SHORT_TYPE, Type.getType(Short.class),
            Type.INT_TYPE, Type.getType(Integer.class),
            Type.LONG_TYPE, Type.getType(Long.class),
            Type.FLOAT_TYPE, Type.getType(Float.class),
            Type.DOUBLE_TYPE, Type.getType(Double.class));

    private Forwarder() {}

    /** Makes a static method that takes what the site captures, and then the parameters of {@code signature}. */
    public static MethodNode make(
            String name, InvokeDynamicInsnNode site, Handle target, Type signature, Hierarchy hierarchy) {
        List<Type> parameters = new ArrayList<>(Types.arguments(site.desc));
        parameters.addAll(List.of(signature.getArgumentTypes()));
        List<Type> needed = new ArrayList<>(Types.arguments(target.getDesc()));
        Type produced = Type.getReturnType(target.getDesc());
        CodeBuilder code = new CodeBuilder();
        if (target.getTag() == H_NEWINVOKESPECIAL) {
            code.type(NEW, target.getOwner()).op(DUP);
            produced = Type.getObjectType(target.getOwner());
        } else if (target.getTag() != H_INVOKESTATIC) {
            needed.add(0, Type.getObjectType(target.getOwner()));
        }
        int captured = Types.arguments(site.desc).size();
        int slot = 0;
        for (int i = 0; i < parameters.size(); i++) {
            code.load(parameters.get(i), slot);
            if (i >= captured) {
                code.add(convert(parameters.get(i), needed.get(i), hierarchy));
            }
            slot += parameters.get(i).getSize();
        }
        code.add(callOf(target));
        Type result = signature.getReturnType();
        code.add(convert(produced, result, hierarchy)).returning(result);
        return code.toMethod(ACC_PRIVATE | ACC_STATIC, name, Types.descriptor(result, parameters));
    }

    /** The instruction that calls what a handle names. */
    public static MethodInsnNode callOf(Handle target) {
        return new MethodInsnNode(
                opcode(target), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    }

    private static int opcode(Handle target) {
        return switch (target.getTag()) {
            case H_INVOKESTATIC -> INVOKESTATIC;
            case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
            case H_INVOKEINTERFACE -> INVOKEINTERFACE;
            default -> INVOKESPECIAL;
        };
    }

    /** Drops, casts, boxes, unboxes or widens the value on the stack, as {@code LambdaMetafactory} would. */
    static CodeBuilder convert(Type from, Type to, Hierarchy hierarchy) {
        CodeBuilder code = new CodeBuilder();
        if (from.equals(to)) {
            return code;
        }
        if (to.getSort() == Type.VOID) {
            return code.pop(from);
        }
        Type fromBox = BOXES.get(from);
        Type toBox = BOXES.get(to);
        if (toBox == null && fromBox != null) {
            return code.add(Abi.invoke(fromBox.getInternalName(), "valueOf", fromBox, from));
        }
        if (toBox == null) {
            return Types.isNameable(to, hierarchy) ? code.cast(to) : code;
        }
        Type primitive = from;
        if (fromBox == null) {
            primitive = from.equals(BOXES.get(Type.CHAR_TYPE)) ? Type.CHAR_TYPE : to;
            boolean numeric = primitive.getSort() != Type.BOOLEAN && primitive.getSort() != Type.CHAR;
            Type box = numeric ? Type.getType(Number.class) : BOXES.getOrDefault(primitive, toBox);
            String unbox = primitive.getClassName() + "Value";
            code.cast(box).add(new MethodInsnNode(INVOKEVIRTUAL, box.getInternalName(), unbox, "()" + primitive));
        }
        MethodNode widening = new MethodNode();
        new InstructionAdapter(widening).cast(primitive, to);
        code.list.add(widening.instructions);
        return code;
    }
}
