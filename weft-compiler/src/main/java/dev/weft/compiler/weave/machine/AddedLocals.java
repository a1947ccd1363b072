package dev.weft.compiler.weave.machine;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.Types;
import java.util.List;
import org.objectweb.asm.Opcodes;

/**
 * The locals that weaving adds. They follow all of the method's own, whose numbers therefore stay as they were: the
 * strand, the frame, a source and a count for each loop, and then temporaries, which no stack map frame mentions.
 */
public record AddedLocals(int strand, int loops) {
    public int frame() {
        return strand + 1;
    }

    public int source(int loop) {
        return strand + 2 + 2 * loop;
    }

    public int count(int loop) {
        return source(loop) + 1;
    }

    public int firstTemporary() {
        return source(loops);
    }

    /** Extends the locals of one of the method's stack map frames with the added ones. */
    List<Object> extend(List<Object> locals) {
        return extend(locals, Abi.FRAME);
    }

    /** Extends the locals of a stack map frame at a place where the frame is known to be of the given class. */
    List<Object> extend(List<Object> locals, String frameClass) {
        List<Object> extended = Types.withLocals(locals, strand, Abi.STRAND, frameClass);
        for (int i = 0; i < loops; i++) {
            extended.addAll(List.of("java/lang/Object", Opcodes.INTEGER));
        }
        return extended;
    }
}
