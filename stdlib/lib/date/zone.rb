# Time zones as a date's text gives them.
module Primitive::DateZone
  PATTERN = /(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|(?-i:[[:alpha:].\s]+)(?:standard|daylight)\s+time\b|(?-i:[[:alpha:]]+)(?:\sdst)?\b/i
  REMEMBERED = 256

  # The names that CRuby knows, with its offsets. An underscore stands for a space.
  NAMES_BY_HOURS_EAST = {
    -12 => "y aoe idlw dateline",
    -11 => "x nt nut sst samoa",
    -10 => "w ckt hst ahst hast taht hawaiian",
    -9 => "v hdt yst akst gamt hadt alaskan",
    -8.5 => "mart",
    -8 => "u pst ydt akdt pacific",
    -7 => "t mst pdt mountain us_mountain",
    -6 => "s cst mdt east galt canada_central central central_america mexico",
    -5 => "r act cdt cot ect est pet cist easst eastern sa_pacific us_eastern",
    -4 => "q ast bot clt edt fkt gyt vet cidst atlantic pacific_sa sa_western",
    -3.5 => "newfoundland",
    -3 => "p adt art brt gft srt uyt clst fkst pmst pyst rott warst e._south_america greenland sa_eastern",
    -2.5 => "nst",
    -2 => "o at fnt wgt brst pmdt uyst",
    -1.5 => "ndt",
    -1 => "n cvt egt azot wgst azores cape_verde",
    0 => "z ut wt gmt utc wet egst azost greenwich",
    1 => "a bst cet fwt met mez swt wat mewt west central_europe central_european romance w._central_africa w._europe",
    2 => "b cat eet fle fst gtb cest mest mesz sast wast e._europe egypt jerusalem south_africa",
    3 => "c bt eat fet idt msk trt arab eest syot arabic e._africa russian",
    3.5 => "iran irst",
    4 => "d azt get msd mut ret sct kuyt samt arabian caucasus",
    4.5 => "aft irdt afghanistan",
    5 => "e mvt pkt tft tjt tmt uzt aqtt azst mawt orat yekt ekaterinburg west_asia",
    5.5 => "ist india",
    5.75 => "npt nepal",
    6 => "f btt iot kgt almt omst qyzt vost yekst central_asia n._central_asia sri_lanka",
    6.5 => "cct mmt myanmar",
    7 => "g cxt ict wib davt hovt krat novt novst omsst north_asia se_asia",
    8 => "h bnt hkt myt pht sgt awst cast chot irkt ulat wadt wita hovst krast china malay_peninsula north_asia_east taipei w._australia",
    8.75 => "acwst",
    9 => "i jst kst pwt tlt wit awdt yakt chost irkst ulast korea tokyo yakutsk",
    9.5 => "acst aus_central cen._australia",
    10 => "k gst pgt aest chst chut ddut vlat yapt yakst aus_eastern e._australia tasmania vladivostok west_pacific",
    10.5 => "acdt lhst",
    11 => "l nct nft sbt vut aedt eadt kost lhdt magt pont sakt sret vlast central_pacific",
    12 => "m fjt mht nrt nzt tvt wft anat fiji gilt idle nfdt nzst pett wakt anast magst petst new_zealand",
    12.75 => "chast",
    13 => "tkt tot fjst nzdt phot tonga",
    13.75 => "chadt",
    14 => "lint tost"
  }.freeze

  @remembered = {}

  class << self
    # Seconds east of UTC, or nil.
    def offset(zone)
      @remembered.fetch(zone) do
        @remembered.clear if @remembered.size == REMEMBERED
        @remembered[zone] = read(zone.b.downcase.split.join(" "))
      end
    end

    private

    def read(zone)
      name, season = zone.match(/\A(.*?)(?: (standard time|daylight time|dst))?\z/).captures
      return numeric(name) if name.match?(/[_\d]/)

      name = name.tr(" ", "_")
      hours, = NAMES_BY_HOURS_EAST.find { |_, names| names.split.include?(name) }
      hours && ((hours + (season&.start_with?("d") ? 1 : 0)) * 3600).to_i
    end

    def numeric(zone)
      return unless (found = /\A(?:gmt|utc?)?([-+])(\d+)(?::(\d+)(?::(\d+))?|[.,](\d+))?/.match(zone))

      sign, hours, minutes, seconds, fraction = found.captures
      if minutes || fraction
        return if hours.to_i > 23 || minutes.to_i > 59 || seconds.to_i > 59
      else
        hours, minutes, seconds = (hours.size.odd? ? "0#{hours}" : hours).scan(/../)
      end
      total = ("#{hours}.#{fraction}0".to_r.round(7, half: :even) * 3600) + (minutes.to_i * 60) + seconds.to_i
      (total.denominator == 1 ? total.to_i : total) * "#{sign}1".to_i
    end
  end
end
