package dev.rowhaul.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Damages valid input a little, so that a parser gets far before it meets the fault. */
public final class Mutator {
    /** Where lengths, counts and offsets go wrong. */
    private static final byte[] EDGES = {0, 1, 2, 0x7F, (byte) 0x80, (byte) 0xFC, (byte) 0xFE, (byte) 0xFF};

    private static final String[] WORDS =
            "0 -1 99 2147483648 99999999999999999999 1e999999999 null \\u0000 \\ud83d %00 \0 \n \r \t İ ٣ 😀 \uFEFF"
                    .split(" ");
    private static final String MARKS = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

    private final Random random;

    Mutator(long seed) {
        random = new Random(seed);
    }

    public <T> T pick(List<T> samples) {
        return samples.get(random.nextInt(samples.size()));
    }

    public byte[] bytes(byte[] sample) {
        return edited(sample, false);
    }

    /** Mostly, but not always, UTF-8. */
    public byte[] utf8(String sample) {
        return edited(sample.getBytes(UTF_8), true);
    }

    public String text(String sample) {
        return new String(utf8(sample), UTF_8);
    }

    /** With one message lost, repeated elsewhere or, mostly, damaged. */
    public List<byte[]> messages(List<byte[]> samples) {
        List<byte[]> messages = new ArrayList<>(samples);
        int place = random.nextInt(messages.size());
        switch (random.nextInt(12)) {
            case 0 -> messages.remove(place);
            case 1 -> messages.add(place, pick(samples));
            default -> messages.set(place, bytes(messages.get(place)));
        }
        return messages;
    }

    private byte[] edited(byte[] sample, boolean text) {
        byte[] input = edit(sample, sample, text);
        while (random.nextInt(3) == 0) {
            input = edit(input, sample, text);
        }
        return input;
    }

    private byte[] edit(byte[] input, byte[] sample, boolean text) {
        int at = random.nextInt(input.length + 1);
        return switch (random.nextInt(20)) {
            case 0 -> replace(input, at, input.length, new byte[0], 0);
            case 1 -> replace(input, at, 0, piece(sample), 1 << random.nextInt(13));
            case 2, 3 -> replace(input, at, 1 + random.nextInt(8), new byte[0], 0);
            case 4, 5, 6 -> replace(input, at, random.nextInt(4), piece(sample), 1);
            case 7, 8, 9 -> replace(input, at, 1, new byte[] {(byte) random.nextInt(text ? 160 : 256)}, 1);
            case 10, 11, 12 -> nudge(input, at);
            default -> text ? replace(input, at, random.nextInt(3), word(), 1) : edge(input, at);
        };
    }

    private byte[] nudge(byte[] input, int at) {
        int step = (1 + random.nextInt(4)) * (random.nextBoolean() ? 1 : -1);
        return at == input.length ? input : replace(input, at, 1, new byte[] {(byte) (input[at] + step)}, 1);
    }

    private byte[] edge(byte[] input, int at) {
        int width = random.nextBoolean() ? 1 : 1 << random.nextInt(4);
        return replace(input, at, width, new byte[] {EDGES[random.nextInt(EDGES.length)]}, width);
    }

    private byte[] word() {
        return random.nextBoolean()
                ? pick(List.of(WORDS)).getBytes(UTF_8)
                : new byte[] {(byte) MARKS.charAt(random.nextInt(MARKS.length()))};
    }

    private byte[] piece(byte[] sample) {
        int from = random.nextInt(sample.length);
        byte[] piece = new byte[1 + random.nextInt(Math.min(random.nextBoolean() ? 2 : 16, sample.length - from))];
        System.arraycopy(sample, from, piece, 0, piece.length);
        return piece;
    }

    private static byte[] replace(byte[] input, int at, int length, byte[] piece, int times) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(input, 0, at);
        for (int i = 0; i < times; i++) {
            out.writeBytes(piece);
        }
        int rest = Math.min(input.length, at + length);
        out.write(input, rest, input.length - rest);
        return out.toByteArray();
    }
}
