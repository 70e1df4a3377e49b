# Random changes to Strings that may share bytes or cache what they know of them, checked against Arrays of characters.
# A stray byte never joins its neighbours, so it is a character of its own.
ALPHABETS = [%w[a b], ["a", "B", " ", "\n"], %w[a é € 😀], ["a", "é", "\xFF"]].freeze

def text_of(model) = model.flat_map(&:bytes).pack("C*").force_encoding("UTF-8")
def spliced(model, start, count, part) = model.take(start) + part + model.drop(start + count)
def places(model, part) = (0..model.size - part.size).select { model[it, part.size] == part }
def random_model(rng, alphabet) = Array.new(rng.rand([3, 3, 12, 150].sample(random: rng))) { alphabet.sample(random: rng) }

def derive(rng, string, model)
  start = rng.rand([model.size, 6].min + 1)
  count = model.size - rng.rand([model.size, 12].min + 1)
  case rng.rand(10)
  when 0 then [string.dup, model]
  when 1 then [string[start..], model.drop(start)]
  when 2 then [string[start, count], model[start, count]]
  when 3 then [string.byteslice(text_of(model.take(start)).bytesize..), model.drop(start)]
  when 4 then [(+"").replace(string), model]
  when 5 then [+string.dup.freeze, model]
  when 6 then ["#{string}é", model + ["é"]]
  when 7 then [string.b.force_encoding("UTF-8"), model]
  when 8 then [string.ljust(9, "€"), model + ["€"] * (9 - model.size).clamp(0..)]
  else [string[0, 40] * 2, model.take(40) * 2]
  end
end

# Changes `string`, and gives its new model.
def change(rng, string, model, other, part)
  at = rng.rand(model.size + 1)
  count = rng.rand(4)
  case rng.rand(15)
  when 0 then (string << other) && model + part
  when 1 then string.prepend(other) && part + model
  when 2 then string.insert(at, other) && spliced(model, at, 0, part)
  when 3 then (string[at, count] = other) && spliced(model, at, count, part)
  when 4 then string.slice!(at, count) && spliced(model, at, count, [])
  when 5 then string.slice!(0, count) && model.drop(count)
  when 6 then string.slice!(at..) && model.take(at)
  when 7 then string.reverse! && model.reverse
  when 8 then string.replace(other) && part
  when 9 then (string << 0x20AC) && model + ["€"]
  when 10 then string.scrub!("?") && model.map { it == "\xFF" ? "?" : it }
  when 11 then string.concat(other, other) && model + part + part
  when 12
    start, length = [model.take(at), model[at, count]].map { text_of(it).bytesize }
    string.bytesplice(start, length, other) && spliced(model, at, count, part)
  when 13
    return model unless model[at]&.bytesize == 1

    byte = ["b", "\xFF"].sample(random: rng)
    string.setbyte(text_of(model.take(at)).bytesize, byte.getbyte(0)) && spliced(model, at, 1, [byte])
  else rewrite(rng, string, model)
  end
end

def rewrite(rng, string, model)
  return model if model.include?("\xFF")

  case rng.rand(6)
  when 0 then [string.tr!("aé", "éa"), model.map { { "a" => "é", "é" => "a" }.fetch(it, it) }]
  when 1 then [string.delete!("é "), model - ["é", " "]]
  when 2 then [string.squeeze!, model.chunk_while { |a, b| a == b }.map(&:first)]
  when 3 then [string.gsub!("a", "😀"), model.map { it == "a" ? "😀" : it }]
  when 4 then [string.chop!, model[0...-1]]
  else [string.lstrip!, model.drop_while { [" ", "\n"].include?(it) }]
  end.last
end

# Pairs of what the String answers and what the model does.
def answers(rng, string, model)
  at = rng.rand(-model.size - 1..model.size)
  fresh = text_of(model)
  pairs = [[string.b, fresh.b], [string.size, model.size], [string[at], model[at]], [string.valid_encoding?, !model.include?("\xFF")]]
  pairs += [[string.hash, fresh.hash], [string.ascii_only?, model.all? { it.getbyte(0) < 128 }]]
  return pairs if model.empty? || model.include?("\xFF")

  part = model[rng.rand(model.size), 2]
  found = places(model, part)
  needle = text_of(part)
  pairs + [[string.index(needle), found.first], [string.rindex(needle), found.last], [string.count("aé"), model.count { it == "a" || it == "é" }],
           [string.end_with?(needle), found.last == model.size - part.size], [string =~ /[^a]/, model.index { it != "a" }]]
end

4.times do |seed|
  rng = Random.new(seed)
  alphabet = ALPHABETS[seed]
  pool = Array.new(4) { random_model(rng, alphabet).then { [text_of(it), it] } }
  400.times do |step|
    index = rng.rand(pool.size)
    string, model = pool[index]
    if rng.rand(4) == 0
      pool[rng.rand(pool.size)] = derive(rng, string, model)
    else
      part = model.size < 150 && rng.rand(6) == 0 ? pool.sample(random: rng) : random_model(rng, alphabet).then { [text_of(it), it] }
      part = [part[0].dup, part[1]] if part[0].equal?(string)
      pool[index] = [string, change(rng, string, model, *part)]
      # After `slice!`, CRuby can still believe that a String has the bytes that it lost.
      string.force_encoding("BINARY").force_encoding("UTF-8") if RUBY_ENGINE == "ruby"
    end
    pool.sample(2, random: rng).each do |pair|
      answers(rng, *pair).each { |actual, expected| raise "seed #{seed}, step #{step}: #{actual.inspect}" unless actual == expected }
    end
  end
  p pool.map { |string, model| [string == text_of(model), string.size] }
end
