"""Values for the slots of Chinese text."""

from datetime import date
from random import Random

from corpus import codes
from corpus.slots import Slots


class ChineseSlots(Slots):
    """The values of Chinese text, whose speakers may live anywhere and write foreign names in either script."""

    language = "zh"

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.chinese = self.faker("zh_CN")
        pick, western = random.choice, dict(self.makers)
        self.makers |= {
            "country": self.chinese.country,
            "zip": self.chinese.postcode,
            "idnum": lambda: pick([western["idnum"](), *[codes.one_of(random, "199999Y9999999A 199999Y99999999")] * 2]),
            "plate": lambda: pick([western["plate"], self.chinese.license_plate])(),
            "dose": lambda: western["dose"]().replace("mg", pick(["mg", "毫克"])),
            "weight": lambda: western["weight"]().replace(" lbs", "公斤"),
            "cardbrand": lambda: pick([western["cardbrand"](), pick(["银联", "万事达", "运通", "Visa"])]),
        }

    def first(self) -> str:
        style = self.random.random()
        if style < 0.4:
            return super().first()
        if style < 0.6:
            return self.random.choice(self.lists["foreign_first"])
        given = self.chinese.first_name()
        return given if len(given) > 1 else self.random.choice(["小", "阿", self.chinese.first_name()[0]]) + given

    def last(self) -> str:
        if self.random.random() < 0.75:
            return self.surname()
        return self.random.choice([super().last(), self.random.choice(self.lists["foreign_last"])])

    def surname(self) -> str:
        return self.random.choice(
            [self.chinese.last_name(), self.random.choice("王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗")]
        )

    def name(self) -> str:
        style, pick = self.random.random(), self.random.choice
        if style < 0.25:
            return super().name()
        if style < 0.42:
            return f"{pick(self.lists['foreign_first'])}·{pick(self.lists['foreign_last'])}"
        rare = "".join(self.random.sample(_GIVEN, 2))
        return self.surname() + pick([self.chinese.first_name(), rare])

    def phone(self) -> str:
        if self.random.random() < 0.4:
            return super().phone()
        return self.random.choice(["", "", "", "+86-", "+86 "]) + self.chinese.phone_number()

    def street(self) -> str:
        road = self.random.choice([self.chinese.city_name(), *[self.random.choice(self.lists["foreign_last"])] * 1])
        road = self.random.choice([road, "".join(self.random.sample(_GIVEN, 2))])
        return f"{road}{self.random.choice(['路', '路', '街', '大道', '东路', '巷'])}{self.random.randint(1, 400)}号"

    def address(self) -> str:
        style, pick = self.random.random(), self.random.choice
        if style < 0.08:
            return super().address()
        if style < 0.4:
            return pick(self.lists["foreign_address"])
        region = pick(["", self.chinese.province()]) + pick([self.chinese.city_name() + "市", pick(self.lists["city"])])
        flat = pick(["", codes.one_of(self.random, "1栋199室 1号楼1单元109 公寓1A 19楼A座 ，1单元109室")])
        return f"{region}{pick(['', self.chinese.district() + '区'])}{self.street()}{flat}"

    def money(self, value: float) -> str:
        if self.random.random() < 0.2:
            return self.random.choice("$$¥€£") + self.figure(value)
        unit = self.random.choice(["元", "元", "元", "块", "美元", "美元", "欧元", "英镑", "日元", "港币", "澳元"])
        if value > 9999 and self.random.random() < 0.55:
            return f"{round(value / 10000, self.random.choice([0, 1])):g}万{self.random.choice([unit, unit, ''])}"
        return self.figure(value) + unit

    def day(self, day: date, year: bool) -> str:
        if year:
            return self.random.choice([f"{day}", f"{day.year}年{day.month}月{day.day}日"])
        return f"{day.month}月{day.day}{self.random.choice('日日号')}"

    def time(self) -> str:
        hour = self.random.randint(1, 11)
        return self.random.choice([f"{hour + 12}:30", f"{hour}:00", f"下午{hour}点", f"上午{hour}点半"])


_GIVEN = (
    "子梓宇浩思雅欣怡佳嘉俊博文轩泽晨诗涵语彤若雨梦琪瑶妍昊然睿铭皓逸景天明清远志国建永海春秋"
    "晓慧婉静安宁书墨言知亦奕沐星月云峰松柏竹兰芷萱蓉薇锦瑞承启振家德仁乐悦舒心可一立新光岚桐"
)
